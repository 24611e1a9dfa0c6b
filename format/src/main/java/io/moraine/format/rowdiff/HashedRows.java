package io.moraine.format.rowdiff;

import io.moraine.format.cells.FileCells;
import io.moraine.format.cells.Hashes;
import io.moraine.format.cells.Meter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;

/** Hashes the rows of one side's slices, a block at a time. */
final class HashedRows implements AutoCloseable {
  private static final int MAX_BLOCK_ROWS = 16 * FileCells.BATCH_ROWS;

  private final List<Slice> slices;
  private final Meter meter;
  private final boolean isAfter;
  private final int blockRows;
  private final Hashes batch = new Hashes(FileCells.BATCH_ROWS);
  private int index = -1;
  private @Nullable FileCells file;
  private @Nullable PeekableIntIterator rows;

  /** For each row the two halves of its hash, and its {@link Sieve#rowId}. */
  static final class Block {
    static final int STRIDE = 3;

    final long[] words;
    int length;

    Block(int rows) {
      words = new long[rows * STRIDE];
    }
  }

  /** Takes the slices of both sides, since a row's id is its place among all of them. */
  HashedRows(List<Slice> slices, boolean isAfter, Meter meter) {
    this.slices = slices;
    this.isAfter = isAfter;
    this.meter = meter;
    this.blockRows = (int) Math.min(MAX_BLOCK_ROWS, Slice.rowCount(slices) + FileCells.BATCH_ROWS);
  }

  /** Empty at the end. */
  synchronized Block next() {
    var block = new Block(blockRows);
    while (block.length + FileCells.BATCH_ROWS * Block.STRIDE <= block.words.length) {
      if (file != null && rows != null && rows.hasNext()) {
        addBatch(file, rows, block);
      } else if (!openNext()) {
        break;
      }
    }
    return block;
  }

  private void addBatch(FileCells from, PeekableIntIterator wanted, Block block) {
    int first = wanted.peekNext();
    int count = Math.min(FileCells.BATCH_ROWS, slices.get(index).rows().last() + 1 - first);
    from.hash(first, count, batch);
    while (wanted.hasNext() && wanted.peekNext() - first < count) {
      int row = wanted.next();
      block.words[block.length++] = batch.high(row - first);
      block.words[block.length++] = batch.low(row - first);
      block.words[block.length++] = Sieve.rowId(isAfter, index, row);
    }
  }

  private boolean openNext() {
    closeFile();
    while (index + 1 < slices.size()) {
      Slice slice = slices.get(++index);
      if (slice.side().isAfter() == isAfter) {
        file = slice.open(meter);
        rows = slice.rows().getIntIterator();
        return true;
      }
    }
    return false;
  }

  private void closeFile() {
    if (file != null) {
      file.close();
      file = null;
    }
  }

  @Override
  public synchronized void close() {
    index = slices.size();
    closeFile();
  }
}
