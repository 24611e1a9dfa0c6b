package io.moraine.bench.feature;

import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemColumn;
import io.trino.tpch.LineItemGenerator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** TPC-H's {@code lineitem} at scale 1, as CSV. */
final class Lineitem {
  static final long ROWS = 6_001_215;

  private Lineitem() {}

  /** Writes its first rows. */
  static Path write(Path file, long rows) throws IOException {
    try (var out = Files.newBufferedWriter(file)) {
      out.write(
          Stream.of(LineItemColumn.values())
              .map(LineItemColumn::getColumnName)
              .collect(Collectors.joining(",", "", "\n")));
      Iterator<LineItem> items = new LineItemGenerator(1, 1, 1).iterator();
      for (long row = 0; row < rows; row++) {
        out.write(
            Stream.of(items.next().toLine().split("\\|"))
                .map(field -> field.contains(",") ? '"' + field + '"' : field)
                .collect(Collectors.joining(",", "", "\n")));
      }
    }
    return file;
  }
}
