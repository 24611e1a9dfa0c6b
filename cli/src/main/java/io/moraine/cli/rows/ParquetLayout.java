package io.moraine.cli.rows;

import io.moraine.cli.output.Style;
import io.moraine.format.scan.ParquetExport;
import java.io.IOException;
import org.apache.iceberg.data.Record;

/** A Parquet file. */
record ParquetLayout(ParquetExport file) implements Layout {
  @Override
  public void row(Record row, Style style) {
    file.add(row);
  }

  @Override
  public void end() throws IOException {
    file.close();
  }

  @Override
  public void abandon() throws IOException {
    file.close();
  }
}
