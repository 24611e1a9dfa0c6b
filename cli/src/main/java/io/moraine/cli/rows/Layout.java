package io.moraine.cli.rows;

import io.moraine.cli.output.Style;
import java.io.IOException;
import org.apache.iceberg.data.Record;

/** One format. It gets the rows in order, and then {@link #end} unless something failed. */
interface Layout {
  void row(Record row, Style style) throws IOException;

  /** Passes on the rows that it holds back. */
  default void flush() {}

  void end() throws IOException;

  /** Called in place of {@link #end} after a failure. */
  default void abandon() throws IOException {}
}
