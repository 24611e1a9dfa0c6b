package io.moraine.format.scan;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.moraine.format.storage.WarehouseException;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.zip.CRC32C;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** What a Parquet file says of itself. A failure is a {@link WarehouseException}. */
public final class ParquetFooter {
  private static final int TRAILER_BYTES = 8;

  /** Enough for most footers, so that one request fetches them. */
  private static final int TAIL_BYTES = 32 << 10;

  /** A request costs more than fetching a smaller gap does. */
  private static final int MIN_GAP_BYTES = 128 << 10;

  private static final int PIECE_BYTES = 8 << 20;

  private final InputFile file;
  private final long length;
  private final byte[] tail;
  private final int size;
  private final FileMetaData footer;
  private final MessageType schema;

  private ParquetFooter(InputFile file, long length) throws IOException {
    this.file = file;
    this.length = length;
    byte[] end = tail((int) Math.min(length, TAIL_BYTES));
    if (end.length < TRAILER_BYTES
        || !new String(end, end.length - 4, 4, US_ASCII).equals("PAR1")) {
      throw new IOException("it does not end as an unencrypted Parquet file does");
    }
    size = ByteBuffer.wrap(end).order(ByteOrder.LITTLE_ENDIAN).getInt(end.length - TRAILER_BYTES);
    if (size < 0 || size > Math.min(length, Integer.MAX_VALUE) - TRAILER_BYTES) {
      throw new IOException("its footer is damaged");
    }
    tail = size + TRAILER_BYTES > end.length ? tail(size + TRAILER_BYTES) : end;
    footer =
        Util.readFileMetaData(
            new ByteArrayInputStream(tail, tail.length - TRAILER_BYTES - size, size));
    var onlySchema = new FileMetaData(footer.getVersion(), footer.getSchema(), 0, List.of());
    schema =
        new ParquetMetadataConverter()
            .fromParquetMetadata(onlySchema)
            .getFileMetaData()
            .getSchema();
  }

  public static ParquetFooter read(FileIO io, DataFile file) {
    long length = file.fileSizeInBytes();
    return Guarded.reading(
        file.location(), () -> new ParquetFooter(io.newInputFile(file.location(), length), length));
  }

  public static ParquetFooter read(InputFile file, long length) {
    return Guarded.reading(file.location(), () -> new ParquetFooter(file, length));
  }

  /** With the row groups and their statistics. */
  public ParquetMetadata metadata() {
    return Guarded.reading(
        file.location(), () -> new ParquetMetadataConverter().fromParquetMetadata(footer));
  }

  /** Tells a file from another that has taken its place. */
  public String digest() {
    var sum = new CRC32C();
    sum.update(tail, tail.length - TRAILER_BYTES - size, size);
    return Long.toHexString(sum.getValue());
  }

  public MessageType schema() {
    return schema;
  }

  /** The schema with field ids, its own or the mapping's. Empty if neither gives any. */
  public Optional<MessageType> schemaWithIds(@Nullable NameMapping mapping) {
    return ParquetSchemaUtil.hasIds(schema)
        ? Optional.of(schema)
        : Optional.ofNullable(mapping)
            .map(names -> ParquetSchemaUtil.applyNameMapping(schema, names));
  }

  /** Whether a float or double in one of these top-level columns has a bloom filter. */
  public boolean hasFloatingBloomFilter(Set<String> names) {
    return footer.getRow_groups().stream()
        .flatMap(group -> group.getColumns().stream())
        .map(chunk -> chunk.getMeta_data())
        .filter(column -> column.getType() == Type.FLOAT || column.getType() == Type.DOUBLE)
        .anyMatch(
            column ->
                column.isSetBloom_filter_offset()
                    && names.contains(column.getPath_in_schema().get(0)));
  }

  /**
   * Makes a local file of the same length in which only these top-level columns can be read. The
   * others' chunks are holes, which are not fetched and take no space.
   */
  public void copyColumns(Set<String> names, Path target) {
    long tailStart = length - tail.length;
    try (SeekableInputStream in = file.newStream();
        var out =
            FileChannel.open(
                target,
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.WRITE,
                StandardOpenOption.SPARSE)) {
      long from = 0;
      for (Map.Entry<Long, Long> gap : gaps(names).entrySet()) {
        if (gap.getValue() - gap.getKey() >= MIN_GAP_BYTES) {
          copy(in, from, Math.min(gap.getKey(), tailStart), out);
          from = gap.getValue();
        }
      }
      copy(in, from, tailStart, out);
      Channels.newOutputStream(out.position(tailStart)).write(tail);
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("fetch", file.location(), e);
    }
  }

  /** The start and end of each run of bytes that only other columns use. */
  private NavigableMap<Long, Long> gaps(Set<String> names) {
    NavigableMap<Long, Long> pieces = new TreeMap<>();
    for (var group : footer.getRow_groups()) {
      for (var chunk : group.getColumns()) {
        ColumnMetaData column = chunk.getMeta_data();
        if (!names.contains(column.getPath_in_schema().get(0))) {
          long dictionary = column.getDictionary_page_offset();
          long data = column.getData_page_offset();
          long start = dictionary > 0 && dictionary < data ? dictionary : data;
          if (start > 0) {
            pieces.put(start, start + column.getTotal_compressed_size());
          }
          if (column.isSetBloom_filter_length()) {
            long bloom = column.getBloom_filter_offset();
            pieces.put(bloom, bloom + column.getBloom_filter_length());
          }
        }
      }
    }
    NavigableMap<Long, Long> gaps = new TreeMap<>();
    pieces.forEach(
        (start, end) -> {
          Map.Entry<Long, Long> last = gaps.lastEntry();
          gaps.put(last != null && last.getValue().equals(start) ? last.getKey() : start, end);
        });
    return gaps;
  }

  private byte[] tail(int size) throws IOException {
    try (SeekableInputStream in = file.newStream()) {
      return read(in, length - size, size);
    } catch (EOFException e) {
      throw new IOException(
          "it is shorter than the %d bytes that are recorded for it".formatted(length));
    }
  }

  private static void copy(SeekableInputStream in, long from, long to, FileChannel out)
      throws IOException {
    for (long at = from; at < to; at += PIECE_BYTES) {
      Channels.newOutputStream(out.position(at))
          .write(read(in, at, (int) Math.min(PIECE_BYTES, to - at)));
    }
  }

  private static byte[] read(SeekableInputStream in, long from, int size) throws IOException {
    byte[] bytes = new byte[size];
    if (in instanceof RangeReadable ranges) {
      ranges.readFully(from, bytes);
    } else {
      in.seek(from);
      IOUtil.readFully(in, bytes, 0, size);
    }
    return bytes;
  }
}
