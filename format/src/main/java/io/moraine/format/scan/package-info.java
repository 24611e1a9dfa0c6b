/**
 * Reads rows as Iceberg's generic records: a table's live ones, or those of one file. It also
 * spells their values, and exports them to Parquet.
 */
@NullMarked
package io.moraine.format.scan;

import org.jspecify.annotations.NullMarked;
