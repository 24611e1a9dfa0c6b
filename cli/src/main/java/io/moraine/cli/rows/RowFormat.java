package io.moraine.cli.rows;

import io.moraine.cli.command.Failure;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The values of {@code --format}, and the file names that imply them. */
enum RowFormat {
  TABLE(".txt"),
  CSV(".csv"),
  JSONL(".jsonl", ".ndjson"),
  PARQUET(".parquet");

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> extensions;

  RowFormat(String... extensions) {
    this.extensions = List.of(extensions);
  }

  static RowFormat named(String name) {
    return Stream.of(values())
        .filter(format -> format.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () -> Failure.usage("There is no format " + name, "Use table, csv, jsonl or parquet."));
  }

  static RowFormat ofFile(String file) {
    String name = file.toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(format -> format.extensions.stream().anyMatch(name::endsWith))
        .findFirst()
        .orElseThrow(
            () ->
                Failure.usage(
                    "The name " + file + " does not tell the format",
                    "End it in .csv, .jsonl or .parquet, or give --format."));
  }
}
