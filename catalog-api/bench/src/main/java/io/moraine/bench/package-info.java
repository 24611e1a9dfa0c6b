/** The benchmarks' command, and what they share. */
@NullMarked
package io.moraine.bench;

import org.jspecify.annotations.NullMarked;
