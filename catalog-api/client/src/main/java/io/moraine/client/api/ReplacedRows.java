package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Rows that a source overwrote, even if there were none yet.
 *
 * @param filter an SQL condition on the table's columns; the whole table when absent
 */
public record ReplacedRows(String table, @Nullable String filter) {}
