/** Benchmarks of single features: merges, checks, garbage collection, and the commands on rows. */
@NullMarked
package io.moraine.bench.feature;

import org.jspecify.annotations.NullMarked;
