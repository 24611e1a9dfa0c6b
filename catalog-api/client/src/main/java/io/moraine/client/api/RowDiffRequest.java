package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Two versions of a table to compare row by row.
 *
 * @param key the columns that identify a row; null for the table's identifier fields
 */
public record RowDiffRequest(String from, String to, String table, @Nullable List<String> key) {
  public static RowDiffRequest of(String from, String to, String table) {
    return new RowDiffRequest(from, to, table, null);
  }

  /** With no columns, rows are only added and removed. */
  public RowDiffRequest withKey(List<String> columns) {
    return new RowDiffRequest(from, to, table, List.copyOf(columns));
  }
}
