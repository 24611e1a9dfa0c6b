package io.moraine.format.rowdiff;

import io.moraine.format.cells.FileCells;
import io.moraine.format.cells.Meter;
import java.util.List;
import org.apache.iceberg.FileScanTask;
import org.roaringbitmap.RoaringBitmap;

/** Some rows of one data file, which only this side may have. */
record Slice(DiffSide side, FileScanTask task, RoaringBitmap rows) {
  FileCells open(Meter meter) {
    return new FileCells(side.live().sourceOf(task), side.columns(), meter);
  }

  Slice with(RoaringBitmap otherRows) {
    return new Slice(side, task, otherRows);
  }

  static long rowCount(List<Slice> slices) {
    return slices.stream().mapToLong(slice -> slice.rows.getLongCardinality()).sum();
  }
}
