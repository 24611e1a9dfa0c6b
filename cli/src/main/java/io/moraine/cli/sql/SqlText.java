package io.moraine.cli.sql;

import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Keeps names and values as text in the SQL that is generated. */
final class SqlText {
  private SqlText() {}

  static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String string(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  static String cast(String expression, String type) {
    return "CAST(" + expression + " AS " + type + ")";
  }

  /** Names for columns by position: {@code c0, c1} and so on. */
  static String positions(int count) {
    return IntStream.range(0, count).mapToObj(at -> "c" + at).collect(Collectors.joining(", "));
  }

  /** What DuckDB compares: it ignores the case of ASCII letters only. */
  static String folded(String name) {
    char[] letters = name.toCharArray();
    for (int at = 0; at < letters.length; at++) {
      letters[at] = letters[at] < 128 ? Character.toLowerCase(letters[at]) : letters[at];
    }
    return new String(letters);
  }
}
