/** One workload through Iceberg REST, on Moraine and on Nessie. */
@NullMarked
package io.moraine.bench.peer;

import org.jspecify.annotations.NullMarked;
