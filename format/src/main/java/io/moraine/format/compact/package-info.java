/**
 * Rewrites a table's data files, delete files and manifests, and changes no row. {@link
 * io.moraine.format.compact.Compaction} is the way in.
 */
@NullMarked
package io.moraine.format.compact;

import org.jspecify.annotations.NullMarked;
