package io.moraine.core.rows;

import io.moraine.format.storage.ReadOnlyFileIO;
import java.io.IOException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SeekableInputStream;

/** Charges every byte that is read to a budget, and writes nothing. */
@SuppressWarnings("serial") // FileIO is serializable for engines; this one serves one request.
final class MeteredFileIO extends ReadOnlyFileIO {
  private final FileIO io;
  private final RowBudget budget;

  MeteredFileIO(FileIO io, RowBudget budget) {
    this.io = io;
    this.budget = budget;
  }

  @Override
  public InputFile newInputFile(String location) {
    return new MeteredFile(io.newInputFile(location), budget);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new MeteredFile(io.newInputFile(location, length), budget);
  }

  @Override
  protected FileIO ioFor(String location) {
    return io;
  }

  private record MeteredFile(InputFile file, RowBudget budget) implements InputFile {
    @Override
    public long getLength() {
      return file.getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      budget.tick();
      return new MeteredStream(file.newStream(), budget);
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public boolean exists() {
      return file.exists();
    }
  }

  private static final class MeteredStream extends SeekableInputStream {
    private final SeekableInputStream in;
    private final RowBudget budget;

    MeteredStream(SeekableInputStream in, RowBudget budget) {
      this.in = in;
      this.budget = budget;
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
    public int read() throws IOException {
      budget.read(1);
      return in.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int count = in.read(into, offset, length);
      budget.read(Math.max(count, 0));
      return count;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
