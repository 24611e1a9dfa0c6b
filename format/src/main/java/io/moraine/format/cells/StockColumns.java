package io.moraine.format.cells;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The columns of a file that Iceberg's own reader decodes, together and row by row. */
final class StockColumns implements Closeable {
  private final DataSource source;
  private final Meter meter;
  private final List<Types.NestedField> fields = new ArrayList<>();
  private final List<CellHash> hashes = new ArrayList<>();
  private @Nullable CloseableIterable<Record> opened;
  private @Nullable Iterator<Record> rows;
  private @Nullable Record current;
  private int nextRow;

  StockColumns(DataSource source, Meter meter) {
    this.source = source;
    this.meter = meter;
  }

  /** The first cursor hashes all of these columns, since the reader cannot go back. */
  ColumnCursor add(Types.NestedField field, CellHash hash) {
    int index = fields.size();
    fields.add(field);
    hashes.add(hash);
    return new ColumnCursor() {
      @Override
      public @Nullable CellWriter hash(int firstRow, int count, Hashes sums) throws IOException {
        for (int row = 0; index == 0 && row < count; row++) {
          Record record = at(firstRow + row);
          for (int i = 0; i < fields.size(); i++) {
            hashes.get(i).add(fields.get(i).type(), record.get(i), sums, row);
          }
        }
        return null;
      }

      @Override
      public void write(int row, CellBuffer out) throws IOException {
        Cells.write(field.type(), at(row).get(index), out);
      }
    };
  }

  private Record at(int row) throws IOException {
    if (rows == null) {
      opened = source.reader().rowsAt(source.task(), new Schema(fields), position -> true);
      rows = opened.iterator();
    }
    for (; nextRow <= row; nextRow++) {
      if (!rows.hasNext()) {
        throw new EOFException("it holds fewer rows than its manifest states");
      } else if (nextRow % ColumnCursor.BATCH_ROWS == 0) {
        meter.tick();
      }
      current = rows.next();
    }
    return requireNonNull(current);
  }

  @Override
  public void close() throws IOException {
    if (opened != null) {
      opened.close();
    }
  }
}
