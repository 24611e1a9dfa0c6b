/** Commands that start, follow and cancel the server's jobs. */
@NullMarked
package io.moraine.cli.job;

import org.jspecify.annotations.NullMarked;
