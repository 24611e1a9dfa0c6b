package io.moraine.format.rowdiff;

import io.moraine.format.cells.Holding;
import io.moraine.format.cells.Meter;
import io.moraine.format.spill.SpillSorter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.io.CloseableIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * Takes out rows that both sides have, by their hashes, so that what a rewrite only copied is never
 * built as a row. It may leave any row in, since the exact comparison follows.
 */
final class Sieve {
  /** When one side has this many times the other's rows, most of them differ anyway. */
  private static final int LOPSIDED = 8;

  /** With fewer, a second pass over the files costs more than it saves. */
  private static final int MIN_ROWS = 20_000;

  /** Roughly what the exact comparison holds for a row. */
  private static final int ROW_BYTES = 256;

  private static final int MAX_EQUAL_ROWS = 1 << 18;

  /** A longer run of rows without an equal has mostly just moved, or else lies in few pages. */
  private static final int MAX_EARLY_RUN = 32;

  private static final byte[] NOTHING = {};

  private final List<Slice> slices;
  private final List<RoaringBitmap> kept;
  private final PendingRows pending;
  private final SpillSorter overflow;
  private final EarlyRows early;
  private final List<SpillSorter.Keyed> built = new ArrayList<>();
  private boolean hasOverflowed;
  private long rowsOutOfStep;

  /** The rows that did not cancel: some built already, and slices of the others, none empty. */
  record Rest(List<SpillSorter.Keyed> built, List<Slice> unread) {}

  private Sieve(List<Slice> slices, RowKey key, Resources resources, Meter held) {
    this.slices = slices;
    this.kept = slices.stream().map(slice -> new RoaringBitmap()).toList();
    this.pending = new PendingRows(resources.memoryBytes(), held);
    this.early = new EarlyRows(key, resources.memoryBytes(), held);
    this.overflow = new SpillSorter(resources.scratch(), resources.memoryBytes() / 4);
  }

  static Rest sift(List<Slice> slices, RowKey key, Resources resources, Workers workers) {
    long after = Slice.rowCount(slices.stream().filter(slice -> slice.side().isAfter()).toList());
    long before = Slice.rowCount(slices) - after;
    long fewer = Math.min(before, after);
    if (fewer * LOPSIDED <= Math.max(before, after)
        || (fewer < MIN_ROWS && fewer * ROW_BYTES < resources.memoryBytes())) {
      return new Rest(List.of(), slices);
    }
    try (var held = new Holding(resources.meter())) {
      var sieve = new Sieve(slices, key, resources, held);
      sieve.walk(workers, held);
      return sieve.rest();
    }
  }

  /** Negative for the later side. */
  static long rowId(boolean isAfter, int slice, int position) {
    return (isAfter ? Long.MIN_VALUE : 0) | (long) slice << Integer.SIZE | position;
  }

  static boolean isAfter(long rowId) {
    return rowId < 0;
  }

  static int sliceOf(long rowId) {
    return (int) ((rowId & Long.MAX_VALUE) >>> Integer.SIZE);
  }

  static int positionOf(long rowId) {
    return (int) rowId;
  }

  /**
   * Rewrites mostly keep the order, so the two sides walk in step and equal neighbours cancel at
   * once. A side whose row cancels a waiting one is behind, and goes on until it has caught up.
   */
  private void walk(Workers workers, Meter held) {
    try (var before = new HashedRows(slices, /* isAfter= */ false, held, workers);
        var after = new HashedRows(slices, /* isAfter= */ true, held, workers)) {
      before.start();
      after.start();
      boolean takesBefore = true;
      while (before.hasRow() && after.hasRow()) {
        if (before.high() == after.high() && before.low() == after.low()) {
          before.advance();
          after.advance();
          rowsOutOfStep = 0;
        } else if (!cancels(takesBefore ? before : after)) {
          takesBefore = !takesBefore;
        }
      }
      HashedRows longer = before.hasRow() ? before : after;
      while (longer.hasRow()) {
        cancels(longer);
      }
    }
  }

  /** Takes a side's next row, which waits unless an equal one does. */
  private boolean cancels(HashedRows side) {
    if (!pending.makeRoom()) {
      hasOverflowed = true;
      pending.drain(this::spill);
    }
    boolean cancels = pending.cancelOrAdd(side.high(), side.low(), side.rowId());
    if (!cancels && rowsOutOfStep++ < MAX_EARLY_RUN) {
      early.offer(side, slices);
    }
    side.advance();
    return cancels;
  }

  private void spill(long high, long low, long row) {
    overflow.add(
        ByteBuffer.allocate(3 * Long.BYTES).putLong(high).putLong(low).putLong(row).array(),
        NOTHING);
  }

  private Rest rest() {
    if (hasOverflowed) {
      pending.drain(this::spill);
      matchOverflow();
    } else {
      pending.drain((high, low, row) -> keep(row));
    }
    return new Rest(
        built,
        IntStream.range(0, slices.size())
            .filter(index -> !kept.get(index).isEmpty())
            .mapToObj(index -> slices.get(index).with(kept.get(index)))
            .toList());
  }

  /** Equal hashes arrive together, those of the earlier side first. */
  private void matchOverflow() {
    Deque<Long> waiting = new ArrayDeque<>();
    long high = 0;
    long low = 0;
    try (CloseableIterator<SpillSorter.Keyed> sorted = overflow.sorted()) {
      while (sorted.hasNext()) {
        ByteBuffer words = ByteBuffer.wrap(sorted.next().key());
        if (words.getLong(0) != high || words.getLong(Long.BYTES) != low) {
          waiting.forEach(this::keep);
          waiting.clear();
        }
        high = words.getLong();
        low = words.getLong();
        long row = words.getLong();
        if (!isAfter(row) && waiting.size() < MAX_EQUAL_ROWS) {
          waiting.add(row);
        } else if (!isAfter(row) || waiting.poll() == null) {
          keep(row);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    waiting.forEach(this::keep);
  }

  private void keep(long row) {
    SpillSorter.Keyed values = early.take(row);
    if (values == null) {
      kept.get(sliceOf(row)).add(positionOf(row));
    } else {
      built.add(values);
    }
  }
}
