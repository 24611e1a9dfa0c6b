package io.moraine.format.storage;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Supplier;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/** A file that is likely to be small, and so is held in memory and written with one request. */
record SmallOutputFile(String location, Supplier<OutputFile> stored, SmallObjects objects)
    implements OutputFile {
  @Override
  public PositionOutputStream create() {
    return stored.get().create();
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    return new Held();
  }

  @Override
  public InputFile toInputFile() {
    return stored.get().toInputFile();
  }

  private final class Held extends PositionOutputStream {
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private @Nullable OutputStream stream;
    private long position;
    private boolean isClosed;

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      position += length;
      (position > SmallObjects.MAX_BYTES ? stream() : buffer).write(bytes, offset, length);
    }

    @Override
    public void close() throws IOException {
      if (!isClosed) {
        isClosed = true;
        if (stream != null || !objects.put(location(), buffer.toByteArray())) {
          stream().close();
        }
      }
    }

    private OutputStream stream() throws IOException {
      if (stream == null) {
        stream = stored.get().createOrOverwrite();
        buffer.writeTo(stream);
      }
      return stream;
    }
  }
}
