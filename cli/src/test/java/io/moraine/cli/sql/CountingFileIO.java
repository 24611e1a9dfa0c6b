package io.moraine.cli.sql;

import io.moraine.format.storage.LocalFileIO;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** Local files that DuckDB does not get to open itself, so that every byte read can be counted. */
final class CountingFileIO implements FileIO {
  private static final long serialVersionUID = 1;

  private final LocalFileIO local = new LocalFileIO();
  private final ConcurrentHashMap<String, Long> bytes = new ConcurrentHashMap<>();

  /** The bytes read of each data and delete file since the last call. */
  Map<String, Long> takeReads() {
    Map<String, Long> reads = new HashMap<>(bytes);
    bytes.clear();
    reads.keySet().removeIf(location -> !location.contains("/data/"));
    return reads;
  }

  @Override
  public InputFile newInputFile(String location) {
    InputFile file = local.newInputFile(location);
    return new InputFile() {
      @Override
      public long getLength() {
        return file.getLength();
      }

      @Override
      public SeekableInputStream newStream() {
        return counted(location, file.newStream());
      }

      @Override
      public String location() {
        return location;
      }

      @Override
      public boolean exists() {
        return file.exists();
      }
    };
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return local.newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    local.deleteFile(location);
  }

  private SeekableInputStream counted(String location, SeekableInputStream in) {
    return new SeekableInputStream() {
      @Override
      public long getPos() throws IOException {
        return in.getPos();
      }

      @Override
      public void seek(long position) throws IOException {
        in.seek(position);
      }

      @Override
      public int read() throws IOException {
        bytes.merge(location, 1L, Long::sum);
        return in.read();
      }

      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        int count = in.read(into, offset, length);
        bytes.merge(location, Math.max(0L, count), Long::sum);
        return count;
      }

      @Override
      public void close() throws IOException {
        in.close();
      }
    };
  }
}
