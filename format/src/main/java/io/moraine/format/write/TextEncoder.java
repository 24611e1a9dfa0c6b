package io.moraine.format.write;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Pages of strings. */
final class TextEncoder extends PageEncoder {
  private final IdTable table = new IdTable();
  private byte[] entries = new byte[64];

  /** Where each entry starts, and so where the one before ends. */
  private int[] starts = new int[16];

  TextEncoder(ColumnDescriptor column) {
    super(column);
  }

  @Override
  void lookUp(Vector vector, int[] rows, int count, int[] ids) {
    Vector.Texts texts = (Vector.Texts) vector;
    byte[] bytes = texts.bytes;
    for (int at = 0; at < count; at++) {
      int start = texts.starts[rows[at]];
      int end = texts.starts[rows[at] + 1];
      long sum = 0;
      for (int next = start; next < end; next++) {
        sum = sum * 257 + bytes[next] + 1;
      }
      int hash = IdTable.mixed(sum);
      int slot = table.first(hash);
      int id = table.idAt(slot);
      while (id >= 0 && !Arrays.equals(entries, starts[id], starts[id + 1], bytes, start, end)) {
        slot = table.next(slot);
        id = table.idAt(slot);
      }
      ids[at] = id >= 0 ? id : add(bytes, start, end - start, table.add(slot, hash));
    }
  }

  private int add(byte[] bytes, int start, int length, int id) {
    starts = id + 1 < starts.length ? starts : Arrays.copyOf(starts, starts.length * 2);
    starts[id + 1] = starts[id] + length;
    entries =
        starts[id + 1] <= entries.length ? entries : Arrays.copyOf(entries, starts[id + 1] * 2);
    System.arraycopy(bytes, start, entries, starts[id], length);
    return id;
  }

  @Override
  int dictionaryEntries() {
    return table.size();
  }

  @Override
  int dictionaryBytes() {
    return starts[table.size()] + table.size() * Integer.BYTES;
  }

  @Override
  void takeDictionary(int count, ByteBuffer into) {
    for (int id = 0; id < count; id++) {
      int length = starts[id + 1] - starts[id];
      into.putInt(length).put(entries, starts[id], length);
    }
    table.clear();
    entries = new byte[64];
  }

  @Override
  int plainBytes(Vector vector, int from, int to, int count) {
    int[] offsets = ((Vector.Texts) vector).starts;
    return offsets[to] - offsets[from] + count * Integer.BYTES;
  }

  @Override
  void writePlain(Vector vector, int[] rows, int count, ByteBuffer into) {
    Vector.Texts texts = (Vector.Texts) vector;
    for (int at = 0; at < count; at++) {
      int start = texts.starts[rows[at]];
      int length = texts.starts[rows[at] + 1] - start;
      into.putInt(length).put(texts.bytes, start, length);
    }
  }

  @Override
  void bound(Vector vector, int[] rows, int @Nullable [] ids, int count, Statistics<?> bounds) {
    Vector.Texts texts = (Vector.Texts) vector;
    boolean[] isSeen = new boolean[ids == null ? 0 : table.size()];
    int least = rows[0];
    int most = rows[0];
    for (int at = 1; at < count; at++) {
      if (ids != null) {
        if (isSeen[ids[at]]) {
          continue;
        }
        isSeen[ids[at]] = true;
      }
      least = compare(texts, rows[at], least) < 0 ? rows[at] : least;
      most = compare(texts, rows[at], most) > 0 ? rows[at] : most;
    }
    for (int row : new int[] {least, most}) {
      bounds.updateStats(
          Binary.fromConstantByteArray(
              Arrays.copyOfRange(texts.bytes, texts.starts[row], texts.starts[row + 1])));
    }
  }

  private static int compare(Vector.Texts texts, int row, int other) {
    int[] at = texts.starts;
    return Arrays.compareUnsigned(
        texts.bytes, at[row], at[row + 1], texts.bytes, at[other], at[other + 1]);
  }
}
