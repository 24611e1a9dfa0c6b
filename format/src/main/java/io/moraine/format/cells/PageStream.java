package io.moraine.format.cells;

import com.github.luben.zstd.ZstdDecompressCtx;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Set;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.io.IOUtil;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/**
 * The pages of one column, through a small buffer. Parquet's own reader holds a whole row group and
 * decompresses every page, wanted or not.
 */
final class PageStream extends InputStream {
  static final Set<CompressionCodecName> CODECS =
      Set.of(
          CompressionCodecName.UNCOMPRESSED,
          CompressionCodecName.ZSTD,
          CompressionCodecName.SNAPPY,
          CompressionCodecName.GZIP);

  private final SeekableInputStream file;
  private final int readAheadBytes;
  private final Meter meter;
  private final Supplier<ZstdDecompressCtx> zstd;
  private CompressionCodecName codec = CompressionCodecName.UNCOMPRESSED;
  private byte[] buffer = new byte[0];
  private int at;
  private int filled;
  private long nextOffset;
  private long chunkEnd;

  PageStream(
      SeekableInputStream file, int readAheadBytes, Supplier<ZstdDecompressCtx> zstd, Meter meter) {
    this.zstd = zstd;
    this.file = file;
    this.readAheadBytes = readAheadBytes;
    this.meter = meter;
  }

  void start(ColumnChunkMetaData chunk) {
    codec = chunk.getCodec();
    nextOffset = chunk.getStartingPos();
    chunkEnd = nextOffset + chunk.getTotalSize();
    at = 0;
    filled = 0;
  }

  PageHeader nextHeader() throws IOException {
    meter.tick();
    return Util.readPageHeader(this);
  }

  void skipPage(PageHeader header) {
    int buffered = Math.min(header.getCompressed_page_size(), filled - at);
    at += buffered;
    nextOffset += header.getCompressed_page_size() - buffered;
  }

  /** The page's content with eight bytes to spare. */
  byte[] readPage(PageHeader header) throws IOException {
    int stored = header.getCompressed_page_size();
    int size = header.getUncompressed_page_size();
    require(stored);
    byte[] page = new byte[Math.addExact(size, Long.BYTES)];
    int plain = codec == CompressionCodecName.UNCOMPRESSED ? stored : 0;
    if (plain == 0 && header.isSetData_page_header_v2()) {
      var second = header.getData_page_header_v2();
      plain =
          second.isIs_compressed()
              ? second.getRepetition_levels_byte_length()
                  + second.getDefinition_levels_byte_length()
              : stored;
    }
    System.arraycopy(buffer, at, page, 0, plain);
    long unpacked =
        plain == stored ? 0 : decompress(at + plain, stored - plain, page, plain, size - plain);
    if (plain + unpacked != size) {
      throw new IOException("a page is not of the size that it states");
    }
    at += stored;
    // A wide table cannot afford a buffer as large as its dictionary for every column.
    if (buffer.length > 2 * readAheadBytes) {
      meter.hold((long) filled - at - buffer.length);
      buffer = Arrays.copyOfRange(buffer, at, filled);
      filled -= at;
      at = 0;
    }
    return page;
  }

  private long decompress(int from, int length, byte[] page, int to, int size) throws IOException {
    if (codec == CompressionCodecName.ZSTD) {
      return zstd.get().decompressByteArray(page, to, size, buffer, from, length);
    } else if (codec == CompressionCodecName.SNAPPY) {
      // Snappy's native code trusts that the array is large enough.
      return Snappy.uncompressedLength(buffer, from, length) == size
          ? Snappy.uncompress(buffer, from, length, page, to)
          : -1;
    }
    try (var in = new GZIPInputStream(new ByteArrayInputStream(buffer, from, length), 1 << 16)) {
      int count = in.readNBytes(page, to, size);
      return in.read() < 0 ? count : -1;
    }
  }

  @Override
  public int read() throws IOException {
    require(1);
    return buffer[at++] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    require(length);
    System.arraycopy(buffer, at, into, offset, length);
    at += length;
    return length;
  }

  private void require(int bytes) throws IOException {
    int kept = filled - at;
    if (kept >= bytes) {
      return;
    } else if (bytes - kept > chunkEnd - nextOffset) {
      throw new EOFException("a column holds fewer values than the file states");
    }
    int more = (int) Math.min(Math.max(bytes - kept, readAheadBytes), chunkEnd - nextOffset);
    byte[] larger = atLeast(kept + more, buffer);
    System.arraycopy(buffer, at, larger, 0, kept);
    buffer = larger;
    if (file instanceof RangeReadable ranges) {
      ranges.readFully(nextOffset, buffer, kept, more);
    } else {
      file.seek(nextOffset);
      IOUtil.readFully(file, buffer, kept, more);
    }
    nextOffset += more;
    at = 0;
    filled = kept + more;
  }

  private byte[] atLeast(int size, byte[] reusable) {
    if (reusable.length >= size) {
      return reusable;
    }
    int roomy = Math.max(size, size + size / 8);
    meter.hold((long) roomy - reusable.length);
    return new byte[roomy];
  }
}
