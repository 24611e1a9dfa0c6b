/**
 * All that reaches the user's screen. Names and messages are written by other people, so text gets
 * out only as a {@link io.moraine.cli.output.Line}, which shows control characters as escapes.
 */
@NullMarked
package io.moraine.cli.output;

import org.jspecify.annotations.NullMarked;
