package io.moraine.format.cells;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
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
  private final PrimitiveType stored;
  private final Type type;
  private final Iterator<ColumnChunkMetaData> chunks;
  private final PageStream pages;
  private final CellHash hash;
  private final Scratch scratch;
  private final PageDictionary dictionary;

  private long chunkEnd;
  private long pageEnd;
  private int row;
  private byte[] page = new byte[0];
  private @Nullable RunDecoder presence;
  private @Nullable RunDecoder ids;
  private @Nullable PlainValues plain;

  /** Working space, which the columns of one file share. */
  static final class Scratch {
    private final int[] presence = new int[BATCH_ROWS];
    private final int[] ids = new int[BATCH_ROWS];
    private final Hashes values = new Hashes(BATCH_ROWS);
  }

  FlatColumn(
      PrimitiveType stored,
      Type type,
      List<ColumnChunkMetaData> chunks,
      PageStream pages,
      CellHash hash,
      Scratch scratch,
      Meter meter) {
    this.stored = stored;
    this.type = type;
    this.chunks = chunks.iterator();
    this.pages = pages;
    this.hash = hash;
    this.scratch = scratch;
    this.dictionary = new PageDictionary(stored, type, hash, meter);
  }

  @Override
  public void hash(int firstRow, int count, Hashes sums) throws IOException {
    for (int done = 0; done < count; ) {
      moveTo(firstRow + done);
      int step = (int) Math.min(count - done, pageEnd - row);
      int present = takeRows(step);
      if (present == step) {
        hashValues(sums, done, done + step);
      } else {
        scratch.values.clear(present);
        hashValues(scratch.values, 0, present);
        for (int i = 0, value = 0; i < step; i++) {
          if (scratch.presence[i] != 0) {
            sums.add(done + i, scratch.values, value++);
          }
        }
      }
      done += step;
    }
  }

  private void hashValues(Hashes sums, int from, int to) throws IOException {
    if (ids != null) {
      ids.read(scratch.ids, to - from);
      dictionary.hash(scratch.ids, sums, from, to);
    } else {
      requireNonNull(plain).hash(hash, sums, from, to);
    }
  }

  @Override
  public void write(int wanted, CellBuffer out) throws IOException {
    moveTo(wanted);
    if (takeRows(1) == 0) {
      out.mark(Cells.ABSENT);
    } else if (ids != null) {
      ids.read(scratch.ids, 1);
      dictionary.write(scratch.ids[0], out);
    } else {
      requireNonNull(plain).write(out);
    }
  }

  /** Moves past some rows of this page, and returns how many of them have a value. */
  private int takeRows(int count) throws IOException {
    row += count;
    if (presence == null) {
      return count;
    }
    presence.read(scratch.presence, count);
    int present = 0;
    for (int i = 0; i < count; i++) {
      present += scratch.presence[i];
    }
    return present;
  }

  private void moveTo(int wanted) throws IOException {
    while (wanted >= pageEnd) {
      nextPage(wanted);
    }
    while (row < wanted) {
      int present = takeRows(presence == null ? wanted - row : Math.min(wanted - row, BATCH_ROWS));
      if (ids != null) {
        ids.skip(present);
      } else {
        requireNonNull(plain).skip(present);
      }
    }
  }

  /** Opens the next page if it holds the wanted row, and otherwise passes it unread. */
  private void nextPage(int wanted) throws IOException {
    while (wanted >= chunkEnd) {
      ColumnChunkMetaData chunk = chunks.next();
      pages.start(chunk);
      dictionary.forget();
      pageEnd = chunkEnd;
      chunkEnd += chunk.getValueCount();
    }
    PageHeader header = pages.nextHeader();
    if (header.isSetDictionary_page_header()) {
      dictionary.read(pages, header);
      return;
    }
    int count =
        header.isSetData_page_header()
            ? header.getData_page_header().getNum_values()
            : header.isSetData_page_header_v2()
                ? header.getData_page_header_v2().getNum_values()
                : 0;
    row = (int) pageEnd;
    pageEnd += count;
    if (count < 0 || pageEnd > chunkEnd || header.getCompressed_page_size() < 0) {
      throw new IOException("a page is damaged");
    } else if (wanted >= pageEnd) {
      pages.skipPage(header);
    } else {
      page = pages.readPage(header, page);
      openPage(header, count);
    }
  }

  private void openPage(PageHeader header, int count) throws IOException {
    boolean isOptional = stored.isRepetition(org.apache.parquet.schema.Type.Repetition.OPTIONAL);
    int levelsStart = 0;
    int start = 0;
    Encoding encoding;
    if (header.isSetData_page_header()) {
      encoding = header.getData_page_header().getEncoding();
      if (isOptional) {
        requireEncoding(header.getData_page_header().getDefinition_level_encoding(), Encoding.RLE);
        levelsStart = Integer.BYTES;
        start = levelsStart + (int) (long) CellHash.LONGS.get(page, 0);
      }
    } else {
      encoding = header.getData_page_header_v2().getEncoding();
      levelsStart = header.getData_page_header_v2().getRepetition_levels_byte_length();
      start = levelsStart + header.getData_page_header_v2().getDefinition_levels_byte_length();
    }
    presence = isOptional ? new RunDecoder(page, levelsStart, start, 1) : null;
    if (presence != null && presence.startsWithOnes(count)) {
      presence = null;
    }
    openValues(encoding, start, header.getUncompressed_page_size());
  }

  private void openValues(Encoding encoding, int start, int end) throws IOException {
    boolean isBoolean = type.typeId() == Type.TypeID.BOOLEAN;
    if (encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY) {
      ids = new RunDecoder(page, Math.min(start + 1, end), end, start < end ? page[start] : 0);
    } else if (isBoolean && encoding == Encoding.RLE) {
      ids = new RunDecoder(page, Math.min(start + Integer.BYTES, end), end, 1);
    } else {
      requireEncoding(encoding, Encoding.PLAIN);
      ids = isBoolean ? RunDecoder.ofBits(page, start, end) : null;
      plain = new PlainValues(stored, type, page, start, end);
    }
    if (isBoolean) {
      dictionary.useBooleans();
    }
  }

  private static void requireEncoding(Encoding found, Encoding expected) throws IOException {
    if (found != expected) {
      throw new IOException("a page is encoded as " + found + ", which the footer does not list");
    }
  }
}
