package io.moraine.format.rowdiff;

import io.moraine.format.cells.CellBuffer;
import io.moraine.format.cells.Meter;
import io.moraine.format.cells.RowCells;
import io.moraine.format.spill.SpillSorter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows that were built as soon as their hash found no equal, while their pages were still unpacked.
 * For a small change they are all that differ, and no file is read a second time.
 */
final class EarlyRows {
  private static final long MAX_BYTES = 8 << 20;

  /** A record, its two arrays and its entry in the map. */
  private static final int OVERHEAD_BYTES = 128;

  private final RowKey key;
  private final Meter meter;
  private final Map<Long, SpillSorter.Keyed> byRowId = new HashMap<>();
  private final CellBuffer row = new CellBuffer();
  private long room;

  EarlyRows(RowKey key, long memoryBytes, Meter meter) {
    this.key = key;
    this.meter = meter;
    this.room = Math.min(MAX_BYTES, memoryBytes / 4);
  }

  /** Builds the side's current row, if there is room and its pages are at hand. */
  void offer(HashedRows side, List<Slice> slices) {
    RowCells cells = room > 0 ? side.cells() : null;
    if (cells != null) {
      long id = side.rowId();
      cells.read(Sieve.positionOf(id), row);
      SpillSorter.Keyed built = SortedRow.of(cells, row, slices.get(Sieve.sliceOf(id)), key);
      long bytes = (long) built.key().length + OVERHEAD_BYTES;
      meter.hold(bytes);
      room -= bytes;
      byRowId.put(id, built);
    }
  }

  SpillSorter.@Nullable Keyed take(long rowId) {
    return byRowId.remove(rowId);
  }
}
