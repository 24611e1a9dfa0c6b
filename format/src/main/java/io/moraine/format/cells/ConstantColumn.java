package io.moraine.format.cells;

import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** A column that the file's partition or a default value fills. */
final class ConstantColumn implements ColumnCursor {
  private final CellBuffer encoded = new CellBuffer();
  private final Hashes hashed = new Hashes(1);

  ConstantColumn(Type type, @Nullable Object value, CellHash hash) {
    Cells.write(type, value, encoded);
    hash.add(type, value, hashed, 0);
  }

  @Override
  public CellWriter hash(int firstRow, int count, Hashes sums) {
    for (int row = 0; row < count; row++) {
      sums.add(row, hashed, 0);
    }
    return this;
  }

  @Override
  public void write(int row, CellBuffer out) {
    out.append(encoded, 0, encoded.size());
  }
}
