package io.moraine.format.cells;

import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The dictionary of a column in one row group. One thread may hash while others write. */
final class PageDictionary {
  /** The hashes of more would outgrow both the values themselves and the processor's cache. */
  private static final int MAX_HASHED_VALUES = 1 << 14;

  private final PlainValues values;
  private final int count;

  /** Null for values of one width. */
  private final int @Nullable [] starts;

  private @Nullable Hashes hashes;

  PageDictionary(PlainValues values, int count) throws IOException {
    if (count < 0 || count > values.bytesLeft()) {
      throw new IOException("a dictionary is damaged");
    }
    this.values = values;
    this.count = count;
    if (values.hasOneWidth()) {
      values.copy().skip(count);
      starts = null;
    } else {
      starts = values.copy().positions(count);
    }
  }

  long heapBytes() {
    return values.bytesLeft()
        + (starts == null ? 0 : (long) count * Integer.BYTES)
        + (count > MAX_HASHED_VALUES ? 0 : 2L * Long.BYTES * count);
  }

  /** It may overwrite the ids. */
  void hash(CellHash hash, int[] ids, Hashes sums, int from, int to, long[] numbers)
      throws IOException {
    if (count > MAX_HASHED_VALUES) {
      for (int i = 0; i < to - from; i++) {
        ids[i] = startOf(ids[i]);
      }
      values.hashAt(ids, hash, sums, from, to, numbers);
      return;
    }
    if (hashes == null) {
      hashes = new Hashes(count);
      values.copy().hash(hash, hashes, 0, count, new long[count]);
    }
    sums.addChosen(from, to - from, hashes, ids);
  }

  void write(int id, CellBuffer out) throws IOException {
    values.at(startOf(id)).write(out);
  }

  private int startOf(int id) {
    Objects.checkIndex(id, count);
    return starts == null ? id * values.width() : starts[id];
  }
}
