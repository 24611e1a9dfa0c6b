/** Prints rows as they arrive: as a table, CSV, JSON Lines, one JSON document or a Parquet file. */
@NullMarked
package io.moraine.cli.rows;

import org.jspecify.annotations.NullMarked;
