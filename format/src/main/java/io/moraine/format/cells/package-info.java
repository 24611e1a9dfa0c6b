/**
 * Reads chosen rows of a data file as bytes that are equal exactly when the values are, or as
 * hashes. Flat Parquet columns are decoded here, page by page and without an object for each value.
 * Every other column goes through Iceberg's reader.
 */
@NullMarked
package io.moraine.format.cells;

import org.jspecify.annotations.NullMarked;
