/** Merge and the commands on the same engine, and how their results and conflicts read. */
@NullMarked
package io.moraine.cli.merge;

import org.jspecify.annotations.NullMarked;
