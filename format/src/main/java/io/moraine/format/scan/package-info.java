/** Reads a table's live rows as Iceberg's generic records, and spells their values. */
@NullMarked
package io.moraine.format.scan;

import org.jspecify.annotations.NullMarked;
