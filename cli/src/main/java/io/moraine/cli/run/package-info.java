/** Runs another program on a branch of its own, and publishes what it wrote. */
@NullMarked
package io.moraine.cli.run;

import org.jspecify.annotations.NullMarked;
