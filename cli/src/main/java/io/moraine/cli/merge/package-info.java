/** The merge command, and how its results and conflicts read. */
@NullMarked
package io.moraine.cli.merge;

import org.jspecify.annotations.NullMarked;
