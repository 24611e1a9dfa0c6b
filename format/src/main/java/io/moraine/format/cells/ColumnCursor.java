package io.moraine.format.cells;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One column of one file. The rows asked for only ever move forward. */
interface ColumnCursor extends CellWriter {
  /** The most rows that are hashed in one call. */
  int BATCH_ROWS = 2048;

  /** Rows that take more to unpack are not kept for a second reading. */
  int MAX_KEPT_BYTES = 16 << 20;

  /**
   * Adds the hashes of consecutive rows' values to the first sums.
   *
   * @return the same rows once more, for any one thread, or null if they were not kept
   */
  @Nullable CellWriter hash(int firstRow, int count, Hashes sums) throws IOException;

  /** The size of all pages that it has unpacked itself. */
  default long unpackedBytes() {
    return 0;
  }
}
