package io.moraine.format.cells;

import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.List;

/** Rows of one data file, read by position. Positions must rise from call to call. */
public final class RowCells {
  private final String location;
  private final List<? extends CellWriter> columns;
  private final int[] starts;

  RowCells(String location, List<? extends CellWriter> columns) {
    this.location = location;
    this.columns = columns;
    this.starts = new int[columns.size() + 1];
  }

  /** Replaces the buffer's content with a row's values. */
  public void read(int row, CellBuffer into) {
    into.clear();
    try {
      for (int i = 0; i < columns.size(); i++) {
        columns.get(i).write(row, into);
        starts[i + 1] = into.size();
      }
    } catch (IOException | RuntimeException e) {
      throw failure(location, e);
    }
  }

  /** Where a column starts in the row that was read last, and so where the one before it ends. */
  public int startOf(int column) {
    return starts[column];
  }

  static WarehouseException failure(String location, Exception cause) {
    return cause instanceof WarehouseException named
        ? named
        : new WarehouseException("read", location, cause);
  }
}
