/**
 * Runs one SQL query over Iceberg tables in embedded DuckDB. DuckDB first plans the query on empty
 * stand-ins, which tells the columns and files that it needs. Views of just those then take the
 * stand-ins' place.
 */
@NullMarked
package io.moraine.cli.sql;

import org.jspecify.annotations.NullMarked;
