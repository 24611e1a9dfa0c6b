package io.moraine.cli.table;

import io.moraine.client.api.Column;
import org.jspecify.annotations.Nullable;

/** A column as text. */
public final class ColumnView {
  private ColumnView() {}

  /** All about a column on one line; null for no column. */
  public static @Nullable String definition(@Nullable Column column) {
    if (column == null) {
      return null;
    }
    String definition = (column.name() + " " + column.type() + " " + constraints(column)).strip();
    return column.doc() == null ? definition : definition + " \"" + column.doc() + "\"";
  }

  static String constraints(Column column) {
    return ((column.required() ? "required" : "") + (column.identifier() ? " key" : "")).strip();
  }
}
