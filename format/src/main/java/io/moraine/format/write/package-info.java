/**
 * Writes rows into a table's data files, in bounded memory. Values are in Iceberg's internal form:
 * days for a date, microseconds for a time, a buffer for bytes.
 */
@NullMarked
package io.moraine.format.write;

import org.jspecify.annotations.NullMarked;
