package io.moraine.core.testing;

import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * A row of a test table.
 *
 * @param extra the values of added columns by name, without nulls; integers are longs
 */
public record Row(long id, String part, String value, Map<String, Object> extra) {
  public static final Comparator<Row> ORDER =
      Comparator.comparingLong(Row::id).thenComparing(Row::part).thenComparing(Row::value);

  public static Row row(long id, String part, String value) {
    return new Row(id, part, value, Map.of());
  }

  /** Matches the rows with one of these ids. */
  public static Predicate<Row> ids(long... ids) {
    return row -> Arrays.stream(ids).anyMatch(id -> id == row.id());
  }

  public Row withValue(String changed) {
    return new Row(id, part, changed, extra);
  }

  public Row with(String column, Object content) {
    Map<String, Object> all = new TreeMap<>(extra);
    all.put(column, widened(content));
    return new Row(id, part, value, all);
  }

  static Object widened(Object content) {
    return content instanceof Integer number ? Long.valueOf(number.longValue()) : content;
  }

  @Override
  public String toString() {
    return "%d/%s=%s%s".formatted(id, part, value, extra.isEmpty() ? "" : extra);
  }
}
