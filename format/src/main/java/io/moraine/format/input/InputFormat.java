package io.moraine.format.input;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The formats that can be loaded. JSON is one object a line, or an array of objects. */
public enum InputFormat {
  CSV,
  TSV,
  JSON,
  PARQUET;

  private static final Map<String, InputFormat> EXTENSIONS =
      Map.of(
          "csv", CSV, "psv", CSV, "tsv", TSV, "tab", TSV, "json", JSON, "jsonl", JSON, "ndjson",
          JSON, "parquet", PARQUET, "parq", PARQUET, "pq", PARQUET);

  static Optional<InputFormat> named(String fileName) {
    return Optional.ofNullable(EXTENSIONS.get(extensionOf(fileName)));
  }

  /** In lower case, and without that of gzip. */
  private static String extensionOf(String fileName) {
    String name = fileName.toLowerCase(Locale.ROOT).replaceFirst("\\.(gz|gzip)$", "");
    return name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
  }
}
