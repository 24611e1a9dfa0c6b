package io.moraine.format.cells;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.types.Type;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** A top-level Parquet column in the plain or the dictionary encoding. */
final class FlatColumn implements ColumnCursor {
  /** Booleans are stored as bits, which serve as ids of these. */
  private static final byte[] BOOLEANS = Arrays.copyOf(new byte[] {0, 1}, 2 + Long.BYTES);

  private final PrimitiveType stored;
  private final Type type;
  private final Iterator<ColumnChunkMetaData> chunks;
  private final PageStream pages;
  private final CellHash hash;
  private final PageCursor.Scratch scratch;
  private final Meter meter;

  private long chunkEnd;
  private long pageEnd;
  private long unpackedBytes;
  private long heldBytes;
  private @Nullable PageDictionary dictionary;
  private @Nullable PageCursor page;

  FlatColumn(
      PrimitiveType stored,
      Type type,
      List<ColumnChunkMetaData> chunks,
      PageStream pages,
      CellHash hash,
      PageCursor.Scratch scratch,
      Meter meter) {
    this.stored = stored;
    this.type = type;
    this.chunks = chunks.iterator();
    this.pages = pages;
    this.hash = hash;
    this.scratch = scratch;
    this.meter = meter;
  }

  @Override
  public @Nullable CellWriter hash(int firstRow, int count, Hashes sums) throws IOException {
    Deque<PageCursor> kept = new ArrayDeque<>(2);
    long keptUntil = unpackedBytes + MAX_KEPT_BYTES;
    for (int done = 0; done < count; ) {
      PageCursor cursor = pageOf(firstRow + done);
      cursor.moveTo(firstRow + done);
      if (unpackedBytes <= keptUntil) {
        kept.add(cursor.copy());
      }
      int until = (int) Math.min(count, pageEnd - firstRow);
      cursor.hash(hash, sums, done, until, scratch);
      done = until;
    }
    if (unpackedBytes > keptUntil) {
      return null;
    }
    return (row, out) -> {
      while (row >= kept.element().end()) {
        kept.remove();
      }
      kept.element().write(row, out);
    };
  }

  @Override
  public void write(int row, CellBuffer out) throws IOException {
    pageOf(row).write(row, out);
  }

  @Override
  public long unpackedBytes() {
    return unpackedBytes;
  }

  private PageCursor pageOf(int wanted) throws IOException {
    while (wanted >= pageEnd) {
      nextPage(wanted);
    }
    return requireNonNull(page);
  }

  /** Opens the next page if it holds the wanted row, and otherwise passes it unread. */
  private void nextPage(int wanted) throws IOException {
    page = null;
    while (wanted >= chunkEnd) {
      ColumnChunkMetaData chunk = chunks.next();
      pages.start(chunk);
      dictionary = null;
      pageEnd = chunkEnd;
      chunkEnd += chunk.getValueCount();
    }
    PageHeader header = pages.nextHeader();
    int size = header.getUncompressed_page_size();
    if (header.isSetDictionary_page_header()) {
      dictionary =
          new PageDictionary(
              new PlainValues(stored, type, unpack(header), 0, size),
              header.getDictionary_page_header().getNum_values());
      return;
    }
    int count =
        header.isSetData_page_header()
            ? header.getData_page_header().getNum_values()
            : header.isSetData_page_header_v2()
                ? header.getData_page_header_v2().getNum_values()
                : 0;
    pageEnd += count;
    if (count < 0 || pageEnd > chunkEnd || header.getCompressed_page_size() < 0) {
      throw new IOException("a page is damaged");
    } else if (wanted >= pageEnd) {
      pages.skipPage(header);
    } else {
      page = open(unpack(header), header, count);
    }
  }

  /** Into a new array, since a kept cursor may still be in the last one. */
  private byte[] unpack(PageHeader header) throws IOException {
    int size = header.getUncompressed_page_size();
    long held = size + (dictionary == null ? 0 : dictionary.heapBytes());
    meter.hold(held - heldBytes);
    heldBytes = held;
    unpackedBytes += size;
    return pages.readPage(header);
  }

  private PageCursor open(byte[] bytes, PageHeader header, int count) throws IOException {
    boolean isOptional = stored.isRepetition(org.apache.parquet.schema.Type.Repetition.OPTIONAL);
    int levelsStart = 0;
    int start = 0;
    Encoding encoding;
    if (header.isSetData_page_header()) {
      encoding = header.getData_page_header().getEncoding();
      if (isOptional) {
        requireEncoding(header.getData_page_header().getDefinition_level_encoding(), Encoding.RLE);
        levelsStart = Integer.BYTES;
        start = levelsStart + (int) (long) CellHash.LONGS.get(bytes, 0);
      }
    } else {
      encoding = header.getData_page_header_v2().getEncoding();
      levelsStart = header.getData_page_header_v2().getRepetition_levels_byte_length();
      start = levelsStart + header.getData_page_header_v2().getDefinition_levels_byte_length();
    }
    RunDecoder presence = isOptional ? new RunDecoder(bytes, levelsStart, start, 1) : null;
    int end = header.getUncompressed_page_size();
    return new PageCursor(
        (int) (pageEnd - count),
        pageEnd,
        presence == null || presence.startsWithOnes(count) ? null : presence,
        ids(encoding, bytes, start, end),
        dictionary(),
        new PlainValues(stored, type, bytes, start, end));
  }

  /** Null for plain values. */
  private @Nullable RunDecoder ids(Encoding encoding, byte[] bytes, int start, int end)
      throws IOException {
    if (encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY) {
      return new RunDecoder(bytes, Math.min(start + 1, end), end, start < end ? bytes[start] : 0);
    } else if (isBoolean() && encoding == Encoding.RLE) {
      return new RunDecoder(bytes, Math.min(start + Integer.BYTES, end), end, 1);
    }
    requireEncoding(encoding, Encoding.PLAIN);
    return isBoolean() ? RunDecoder.ofBits(bytes, start, end) : null;
  }

  /** The chunk's own, else the booleans or an empty one. */
  private PageDictionary dictionary() throws IOException {
    int count = isBoolean() ? 2 : 0;
    return dictionary == null || isBoolean()
        ? new PageDictionary(new PlainValues(stored, type, BOOLEANS, 0, count), count)
        : dictionary;
  }

  private boolean isBoolean() {
    return type.typeId() == Type.TypeID.BOOLEAN;
  }

  private static void requireEncoding(Encoding found, Encoding expected) throws IOException {
    if (found != expected) {
      throw new IOException("a page is encoded as " + found + ", which the footer does not list");
    }
  }
}
