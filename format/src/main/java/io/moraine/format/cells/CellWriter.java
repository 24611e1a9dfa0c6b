package io.moraine.format.cells;

import java.io.IOException;

/** Some rows of one column. The rows asked for only ever move forward. */
interface CellWriter {
  void write(int row, CellBuffer out) throws IOException;
}
