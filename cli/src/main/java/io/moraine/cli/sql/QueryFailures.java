package io.moraine.cli.sql;

import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Line;
import io.moraine.client.api.ApiError;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says why a query cannot run. */
final class QueryFailures {
  private static final String CODE = "INVALID_QUERY";
  private static final String DRIVER_PREFIX =
      "^Invalid Input Error: Attempting to execute an unsuccessful or closed pending query"
          + " result\\s+Error: ";
  private static final Pattern MISSING_TABLE =
      Pattern.compile("Catalog Error: Table with name (.*) does not exist!");

  private QueryFailures() {}

  static Failure refusal(String message, String hint) {
    return new Failure(CODE, message, hint);
  }

  /** DuckDB's own words, less the advice that does not apply here. */
  static Failure of(String error) {
    List<String> lines =
        error.replaceFirst(DRIVER_PREFIX, "").lines().filter(line -> !line.isBlank()).toList();
    String first = lines.isEmpty() ? "DuckDB gave no reason" : lines.get(0);
    Matcher missing = MISSING_TABLE.matcher(first);
    if (missing.matches()) {
      return refusal(
          "There is no table " + missing.group(1),
          "Give its namespace too, as in sales.orders. `moraine tables` lists the names.");
    } else if (error.contains("INSTALL ") && error.contains("extension")) {
      return refusal(first, "Only DuckDB's parquet, json and icu extensions are built in.");
    } else if (first.contains("NameListToString")) {
      return refusal(
          "A table's name can have at most three parts in SQL",
          "Quote a nested namespace as one part: \"a.b.c\".orders");
    }
    List<String> rest = lines.stream().skip(1).toList();
    return new Failure(
        ApiError.of(CODE, first, rest.isEmpty() ? null : String.join("\n", rest)),
        rest.stream().map(line -> Line.of(line.replace('\t', ' '))).toList());
  }
}
