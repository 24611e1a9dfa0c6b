package io.moraine.format.rowdiff;

import io.moraine.format.cells.FileCells;
import io.moraine.format.cells.Hashes;
import io.moraine.format.cells.Meter;
import io.moraine.format.cells.RowCells;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.PeekableIntIterator;

/** The hashes of one side's rows. A worker fills the next block while the caller takes this one. */
final class HashedRows implements AutoCloseable {
  private static final int STRIDE = 3;
  private static final int MAX_BLOCK_ROWS = 16 * FileCells.BATCH_ROWS;

  /** Small files or scattered rows make many batches, and each has a cursor for every column. */
  private static final int MAX_KEPT_BATCHES = 128;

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

  private record Kept(RowCells cells, int end) {}

  /** For each row the two halves of its hash, and its {@link Sieve#rowId}. */
  private static final class Block {
    private final long[] words;
    private int length;

    /** The batches whose rows can still be read, by where each starts among the words. */
    private final NavigableMap<Integer, Kept> kept = new TreeMap<>();

    private long unpackedBytes;
    private long heldBytes;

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

  /** Where the current row can be read without unpacking anything, if there is such a place. */
  @Nullable RowCells cells() {
    Map.Entry<Integer, Kept> batch = current.kept.floorEntry(at);
    return batch == null || at >= batch.getValue().end ? null : batch.getValue().cells;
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
    block.kept.clear();
    meter.hold(-block.heldBytes);
    block.heldBytes = 0;
    block.unpackedBytes = 0;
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
    int start = block.length;
    block.unpackedBytes -= from.unpackedBytes();
    RowCells cells = from.hash(first, count, batch);
    block.unpackedBytes += from.unpackedBytes();
    if (slices.get(index).rows().contains(first, (long) first + count)) {
      for (int i = 0; i < count; i++) {
        add(block, first, i);
      }
      wanted.advanceIfNeeded(first + count);
    } else {
      while (wanted.hasNext() && wanted.peekNext() - first < count) {
        add(block, first, wanted.next() - first);
      }
    }
    if (cells != null
        && block.unpackedBytes <= FileCells.MAX_KEPT_BYTES
        && block.kept.size() < MAX_KEPT_BATCHES) {
      meter.hold(block.unpackedBytes - block.heldBytes);
      block.heldBytes = block.unpackedBytes;
      block.kept.put(start, new Kept(cells, block.length));
    }
  }

  private void add(Block block, int first, int offset) {
    block.words[block.length] = batch.high(offset);
    block.words[block.length + 1] = batch.low(offset);
    block.words[block.length + 2] = Sieve.rowId(isAfter, index, first + offset);
    block.length += STRIDE;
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
