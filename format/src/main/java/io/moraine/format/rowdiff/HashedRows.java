package io.moraine.format.rowdiff;

import io.moraine.format.cells.FileCells;
import io.moraine.format.cells.Hashes;
import io.moraine.format.cells.Meter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;

/** The hashes of one side's rows. A worker fills the next block while the caller takes this one. */
final class HashedRows implements AutoCloseable {
  private static final int STRIDE = 3;
  private static final int MAX_BLOCK_ROWS = 32 * FileCells.BATCH_ROWS;

  private final List<Slice> slices;
  private final Meter meter;
  private final boolean isAfter;
  private final Hashes batch = new Hashes(FileCells.BATCH_ROWS);
  private int index = -1;
  private @Nullable FileCells file;
  private @Nullable PeekableIntIterator rows;
  private final Workers workers;
  private Block current;
  private CompletableFuture<Block> coming;
  private int at;

  /** For each row the two halves of its hash, and its {@link Sieve#rowId}. */
  private static final class Block {
    private final long[] words;
    private int length;

    Block(int rows) {
      words = new long[rows * STRIDE];
    }
  }

  /** Takes the slices of both sides, since a row's id is its place among all of them. */
  HashedRows(List<Slice> slices, boolean isAfter, Meter meter, Workers workers) {
    this.slices = slices;
    this.isAfter = isAfter;
    this.meter = meter;
    this.workers = workers;
    int blockRows = (int) Math.min(MAX_BLOCK_ROWS, Slice.rowCount(slices) + FileCells.BATCH_ROWS);
    this.current = new Block(blockRows);
    this.coming = CompletableFuture.completedFuture(new Block(0));
  }

  /** Starts on the first block. */
  void start() {
    var first = new Block(current.words.length / STRIDE);
    coming = workers.start(() -> fill(first));
  }

  boolean hasRow() {
    return at < current.length || nextBlock();
  }

  long high() {
    return current.words[at];
  }

  long low() {
    return current.words[at + 1];
  }

  long rowId() {
    return current.words[at + 2];
  }

  void advance() {
    at += STRIDE;
  }

  private boolean nextBlock() {
    Block next = Workers.await(coming);
    if (next.length == 0) {
      return false;
    }
    Block spent = current;
    current = next;
    at = 0;
    coming = workers.start(() -> fill(spent));
    return true;
  }

  /** Leaves it empty at the end. */
  private synchronized Block fill(Block block) {
    block.length = 0;
    while (block.length + FileCells.BATCH_ROWS * STRIDE <= block.words.length) {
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
