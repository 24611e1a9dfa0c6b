package io.moraine.format.cells;

import java.io.IOException;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** The dictionary of a column's current row group. Each of its values is hashed once. */
final class PageDictionary {
  private static final int ENTRY_BYTES = Integer.BYTES + 2 * Long.BYTES;
  private static final int[] NO_VALUES = {};

  private final PrimitiveType stored;
  private final Type type;
  private final CellHash hash;
  private final Meter meter;
  private byte[] page = new byte[0];
  private PlainValues values;
  private int[] starts = NO_VALUES;
  private @Nullable Hashes hashes;

  PageDictionary(PrimitiveType stored, Type type, CellHash hash, Meter meter) {
    this.stored = stored;
    this.type = type;
    this.hash = hash;
    this.meter = meter;
    this.values = new PlainValues(stored, type, page, 0, 0);
  }

  void forget() {
    meter.hold(-(long) starts.length * ENTRY_BYTES);
    starts = NO_VALUES;
    hashes = null;
  }

  void read(PageStream pages, PageHeader header) throws IOException {
    page = pages.readPage(header, page);
    use(
        page,
        header.getUncompressed_page_size(),
        header.getDictionary_page_header().getNum_values());
  }

  /** Booleans are stored as bits, which serve as ids. */
  void useBooleans() throws IOException {
    use(Arrays.copyOf(new byte[] {0, 1}, 2 + Long.BYTES), 2, 2);
  }

  private void use(byte[] content, int size, int count) throws IOException {
    if (count > size) {
      throw new IOException("a dictionary is damaged");
    }
    forget();
    meter.hold((long) count * ENTRY_BYTES);
    values = new PlainValues(stored, type, content, 0, size);
    starts = values.positions(count);
  }

  void hash(int[] ids, Hashes sums, int from, int to) throws IOException {
    if (hashes == null) {
      hashes = new Hashes(starts.length);
      values.moveTo(0);
      values.hash(hash, hashes, 0, starts.length);
    }
    sums.addChosen(from, to - from, hashes, ids);
  }

  void write(int id, CellBuffer out) throws IOException {
    values.moveTo(starts[id]);
    values.write(out);
  }
}
