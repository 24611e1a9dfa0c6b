package io.moraine.format.cells;

import java.io.IOException;

/** One column of one file. The rows asked for only ever move forward. */
interface ColumnCursor {
  /** The most rows that are hashed in one call. */
  int BATCH_ROWS = 2048;

  /** Adds the hashes of consecutive rows' values to the first sums. */
  void hash(int firstRow, int count, Hashes sums) throws IOException;

  void write(int row, CellBuffer out) throws IOException;
}
