/**
 * Reads a Delta Lake table's log for an import. Delta Kernel is an optional dependency, which only
 * the CLI has.
 */
@NullMarked
package io.moraine.format.delta;

import org.jspecify.annotations.NullMarked;
