package io.moraine.format.write;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.iceberg.FieldMetrics;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriteStore;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one flat column as Parquet's version 1 pages. As in Parquet's own writer, a row group
 * uses a dictionary if that pays on its first page, and until the dictionary is full.
 */
abstract sealed class PageEncoder permits NumberEncoder, TextEncoder {
  private static final int MAX_DICTIONARY_BYTES = 1 << 20;

  final ColumnDescriptor column;
  private int[] rows = new int[0];
  private int[] ids = new int[0];
  private ByteBuffer page = buffer(0);
  private boolean triesDictionary;
  private long nulls;

  /** The entries that the pages so far refer to. */
  private int usedEntries;

  PageEncoder(ColumnDescriptor column) {
    this.column = column;
    triesDictionary = mayHaveDictionary();
  }

  static PageEncoder of(ColumnDescriptor column) {
    return column.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY
        ? new TextEncoder(column)
        : new NumberEncoder(column);
  }

  /** Gives the ids of the values of these rows, and adds those that are new to the dictionary. */
  abstract void lookUp(Vector vector, int[] rows, int count, int[] ids);

  abstract int dictionaryEntries();

  abstract int dictionaryBytes();

  /** Writes the first entries as plain values, and empties the dictionary. */
  abstract void takeDictionary(int entries, ByteBuffer into);

  abstract int plainBytes(Vector vector, int from, int to, int count);

  abstract void writePlain(Vector vector, int[] rows, int count, ByteBuffer into);

  /** Widens the bounds. The ids are present where the page uses the dictionary. */
  abstract void bound(
      Vector vector, int[] rows, int @Nullable [] ids, int count, Statistics<?> bounds);

  /** What Iceberg cannot take from the footer. */
  Stream<FieldMetrics<?>> metrics() {
    return Stream.empty();
  }

  @SuppressWarnings("deprecation") // Version 1 names its encodings BIT_PACKED and PLAIN_DICTIONARY.
  final void writePage(Vector vector, int from, int to, PageWriteStore pages) throws IOException {
    int count = findValues(vector, from, to);
    int plainBytes = plainBytes(vector, from, to, count);
    boolean usesDictionary =
        triesDictionary && count > 0 && tryDictionary(vector, count, plainBytes);
    int worstBytes = plainBytes + (to - from) * (Integer.BYTES + 1) + 64;
    page = page.capacity() < worstBytes ? buffer(worstBytes + worstBytes / 8) : page.clear();
    if (column.getMaxDefinitionLevel() > 0) {
      writeDefinitionLevels(vector, from, to, count);
    } else if (count < to - from) {
      throw new IllegalArgumentException("A required column has a null: " + column);
    }
    if (usesDictionary) {
      page.put((byte) idBits());
      writeRuns(ids, count, idBits());
    } else {
      writePlain(vector, rows, count, page);
    }
    Statistics<?> bounds = Statistics.createStats(column.getPrimitiveType());
    bounds.incrementNumNulls(to - from - count);
    if (count > 0) {
      bound(vector, rows, usesDictionary ? ids : null, count, bounds);
    }
    pages
        .getPageWriter(column)
        .writePage(
            BytesInput.from(page.flip()),
            to - from,
            to - from,
            bounds,
            Encoding.BIT_PACKED,
            column.getMaxDefinitionLevel() > 0 ? Encoding.RLE : Encoding.BIT_PACKED,
            usesDictionary ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN);
    nulls += to - from - count;
    // Some readers take a chunk that starts with a plain page for one without a dictionary.
    triesDictionary &= usedEntries > 0;
  }

  final long nulls() {
    return nulls;
  }

  final long bufferedBytes(PageWriteStore pages) {
    return pages.getPageWriter(column).getMemSize() + (usedEntries == 0 ? 0 : dictionaryBytes());
  }

  @SuppressWarnings("deprecation")
  final void endRowGroup(PageWriteStore pages) throws IOException {
    ByteBuffer entries = buffer(dictionaryBytes());
    takeDictionary(usedEntries, entries);
    if (usedEntries > 0) {
      pages
          .getPageWriter(column)
          .writeDictionaryPage(
              new DictionaryPage(
                  BytesInput.from(entries.flip()), usedEntries, Encoding.PLAIN_DICTIONARY));
    }
    usedEntries = 0;
    triesDictionary = mayHaveDictionary();
  }

  private boolean mayHaveDictionary() {
    return column.getPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.BOOLEAN;
  }

  private int findValues(Vector vector, int from, int to) {
    if (rows.length < to - from) {
      rows = new int[to - from];
      ids = new int[to - from];
    }
    int count = 0;
    for (int row = from; row < to; row++) {
      rows[count] = row;
      count += vector.isNull[row] ? 0 : 1;
    }
    return count;
  }

  private boolean tryDictionary(Vector vector, int count, int plainBytes) {
    lookUp(vector, rows, count, ids);
    boolean pays =
        usedEntries > 0 || dictionaryBytes() + (long) count * idBits() / Byte.SIZE < plainBytes;
    triesDictionary = pays && dictionaryBytes() <= MAX_DICTIONARY_BYTES;
    usedEntries = triesDictionary ? dictionaryEntries() : usedEntries;
    return triesDictionary;
  }

  private int idBits() {
    return Math.max(1, BytesUtils.getWidthFromMaxInt(dictionaryEntries() - 1));
  }

  private void writeDefinitionLevels(Vector vector, int from, int to, int count)
      throws IOException {
    int lengthAt = page.position();
    page.putInt(0);
    if (count == to - from) {
      BytesUtils.writeUnsignedVarInt(count << 1, page);
      page.put((byte) 1);
    } else {
      int[] levels = new int[to - from];
      Arrays.setAll(levels, row -> vector.isNull[from + row] ? 0 : 1);
      writeRuns(levels, levels.length, 1);
    }
    page.putInt(lengthAt, page.position() - lengthAt - Integer.BYTES);
  }

  @SuppressWarnings("deprecation")
  private void writeRuns(int[] values, int count, int bits) throws IOException {
    int bytes = count * bits / Byte.SIZE + count / 64 + 64;
    try (var runs =
        new RunLengthBitPackingHybridEncoder(
            bits, bytes, bytes, HeapByteBufferAllocator.getInstance())) {
      for (int at = 0; at < count; at++) {
        runs.writeInt(values[at]);
      }
      page.put(runs.toBytes().toByteBuffer());
    }
  }

  private static ByteBuffer buffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
