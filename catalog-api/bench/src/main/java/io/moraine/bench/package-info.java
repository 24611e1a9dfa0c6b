/** Benchmarks that use a running server as engines and the CLI do. */
@NullMarked
package io.moraine.bench;

import org.jspecify.annotations.NullMarked;
