package io.moraine.format.scan;

import io.moraine.format.storage.ForwardingFileIO;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.Map;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Refuses a file that ends before the length that its manifest or manifest list states. Avro would
 * read it as a whole file with fewer records.
 */
public final class WholeFiles extends ForwardingFileIO {
  private static final long serialVersionUID = 1;

  private final FileIO io;

  public WholeFiles(FileIO io) {
    this.io = io;
  }

  @Override
  protected FileIO ioFor(String location) {
    return io;
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new WholeFile(io.newInputFile(location, length), length);
  }

  @Override
  public Map<String, String> properties() {
    return io.properties();
  }

  private record WholeFile(InputFile file, long statedLength) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }

    @Override
    public SeekableInputStream newStream() {
      SeekableInputStream in = file.newStream();
      return new SeekableInputStream() {
        @Override
        public int read() throws IOException {
          return checked(in.read());
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
          return checked(in.read(into, offset, length));
        }

        private int checked(int result) throws IOException {
          if (result < 0 && in.getPos() < statedLength) {
            throw new WarehouseException(
                "read",
                location(),
                new IOException("it was cut off: it should have %d bytes".formatted(statedLength)));
          }
          return result;
        }

        @Override
        public long getPos() throws IOException {
          return in.getPos();
        }

        @Override
        public void seek(long position) throws IOException {
          in.seek(position);
        }

        @Override
        public void close() throws IOException {
          in.close();
        }
      };
    }
  }
}
