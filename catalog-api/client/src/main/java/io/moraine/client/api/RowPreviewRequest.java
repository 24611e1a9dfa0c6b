package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table to look at.
 *
 * @param columns empty for all
 * @param filter an SQL condition that compares columns with constants
 */
public record RowPreviewRequest(
    String revision, String table, List<String> columns, @Nullable String filter) {
  public static RowPreviewRequest of(String revision, String table) {
    return new RowPreviewRequest(revision, table, List.of(), null);
  }

  public RowPreviewRequest withColumns(List<String> names) {
    return new RowPreviewRequest(revision, table, List.copyOf(names), filter);
  }

  public RowPreviewRequest withFilter(String condition) {
    return new RowPreviewRequest(revision, table, columns, condition);
  }
}
