package io.moraine.format.diff;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** In an Avro file the header and every block end with the same random marker. */
final class AvroFraming {
  private static final int MAGIC_BYTES = 4;
  private static final int MARKER_BYTES = 16;

  private AvroFraming() {}

  static boolean endsWithMarker(InputFile file) throws IOException {
    try (SeekableInputStream stream = file.newStream()) {
      InputStream header = new BufferedInputStream(stream);
      header.skipNBytes(MAGIC_BYTES);
      skipMap(header);
      byte[] marker = header.readNBytes(MARKER_BYTES);
      stream.seek(file.getLength() - MARKER_BYTES);
      return Arrays.equals(marker, stream.readNBytes(MARKER_BYTES));
    }
  }

  /** Groups of entries, up to an empty one. A negative count is followed by the group's size. */
  private static void skipMap(InputStream in) throws IOException {
    for (long count = readLong(in); count != 0; count = readLong(in)) {
      if (count < 0) {
        in.skipNBytes(readLong(in));
      }
      for (long text = 0; text < 2 * count; text++) {
        in.skipNBytes(readLong(in));
      }
    }
  }

  private static long readLong(InputStream in) throws IOException {
    long zigzag = 0;
    for (int shift = 0; ; shift += 7) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException("it was cut off");
      }
      zigzag |= (next & 0x7FL) << shift;
      if (next < 0x80) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
  }
}
