package io.moraine.format.cells;

import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A hash of any number of rows, in which their order does not count. For one thread. */
public final class RowSum {
  private final Schema schema;
  private final Type[] types;
  private final CellHash[] columns;
  private final Hashes hashes = new Hashes(FileCells.BATCH_ROWS);
  private long rows;
  private long high;
  private long low;

  public RowSum(Schema schema) {
    this.schema = schema;
    types = schema.columns().stream().map(Types.NestedField::type).toArray(Type[]::new);
    columns =
        IntStream.range(0, types.length).mapToObj(CellHash::ofColumn).toArray(CellHash[]::new);
  }

  /** Adds a row, of which any further columns do not count. */
  public void add(StructLike row) {
    hashes.clear(1);
    for (int at = 0; at < types.length; at++) {
      columns[at].add(types[at], row.get(at, Object.class), hashes, 0);
    }
    addHashes(1);
  }

  /** Adds all rows of a file, deleted or not. */
  public void addFile(DataSource source, Meter meter) {
    int count = Math.toIntExact(source.file().recordCount());
    try (FileCells cells = new FileCells(source, schema, meter)) {
      for (int first = 0; first < count; ) {
        int batch = Math.min(FileCells.BATCH_ROWS, count - first);
        cells.hash(first, batch, hashes);
        addHashes(batch);
        first += batch;
        meter.tick();
      }
    }
  }

  public long rows() {
    return rows;
  }

  public boolean hasSameRows(RowSum other) {
    return rows == other.rows && high == other.high && low == other.low;
  }

  /** A row's hash is itself a sum, so without mixing two rows could swap a value unnoticed. */
  private void addHashes(int count) {
    for (int row = 0; row < count; row++) {
      high += CellHash.mixHigh(hashes.high(row));
      low += CellHash.mixLow(hashes.low(row));
    }
    rows += count;
  }
}
