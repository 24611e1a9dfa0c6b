package io.moraine.format.write;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Compresses pages with one context, where Parquet's codec would open a stream for each. */
final class ZstdPages implements CompressionCodecFactory.BytesInputCompressor {
  private final ZstdCompressCtx context = new ZstdCompressCtx();

  /** Reused, as by Parquet's own codecs: whoever takes a page copies it. */
  private byte[] packed = new byte[0];

  ZstdPages(Map<String, String> properties) {
    context.setLevel(
        PropertyUtil.propertyAsInt(
            properties, TableProperties.PARQUET_COMPRESSION_LEVEL, Zstd.defaultCompressionLevel()));
  }

  @Override
  @SuppressWarnings("deprecation")
  public BytesInput compress(BytesInput page) throws IOException {
    ByteBuffer plain = page.toByteBuffer();
    int worstBytes = (int) Zstd.compressBound(plain.remaining());
    packed = packed.length < worstBytes ? new byte[worstBytes] : packed;
    int length =
        context.compressByteArray(
            packed,
            0,
            packed.length,
            plain.array(),
            plain.arrayOffset() + plain.position(),
            plain.remaining());
    return BytesInput.from(packed, 0, length);
  }

  @Override
  public CompressionCodecName getCodecName() {
    return CompressionCodecName.ZSTD;
  }

  @Override
  public void release() {
    context.close();
  }
}
