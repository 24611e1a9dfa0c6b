package io.moraine.core.merge.oracle;

import io.moraine.core.testing.Row;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * One version of a row.
 *
 * @param value unique in a history
 * @param cells by the identity of their column, not by its name
 */
record Fact(long id, String part, String value, Map<String, Long> cells) {
  static final List<String> PARTS = List.of("a", "b", "c");
  static final Comparator<Fact> ORDER =
      Comparator.comparingLong(Fact::id).thenComparing(Fact::part).thenComparing(Fact::value);

  /** The row that a table with this definition shows. */
  Row in(Definition definition) {
    Map<String, Object> extra = new TreeMap<>();
    cells.forEach(
        (column, cell) -> {
          if (definition.has(column)) {
            extra.put(definition.get(column), cell);
          }
        });
    return new Row(id, part, value, extra);
  }

  @Override
  public String toString() {
    return "%d/%s=%s".formatted(id, part, value);
  }
}
