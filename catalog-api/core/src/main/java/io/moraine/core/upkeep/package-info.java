/** Compaction and snapshot expiry: commits that change a table's files and never its rows. */
@NullMarked
package io.moraine.core.upkeep;

import org.jspecify.annotations.NullMarked;
