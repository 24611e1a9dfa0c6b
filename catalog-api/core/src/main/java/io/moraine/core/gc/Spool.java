package io.moraine.core.gc;

import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.storage.WarehouseException;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** A list in a temporary file, for what would not fit in memory. For one thread. */
final class Spool<T> implements AutoCloseable {
  private final Path file;
  private final BiConsumer<Encoder, T> writer;
  private final Function<Decoder, T> reader;
  private final DataOutputStream out;
  private long size;

  Spool(ScratchFolder scratch, BiConsumer<Encoder, T> writer, Function<Decoder, T> reader) {
    this.file = scratch.newPath(".spool");
    this.writer = writer;
    this.reader = reader;
    try {
      out = new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  void add(T item) {
    Encoder encoder = new Encoder();
    writer.accept(encoder, item);
    Bytes bytes = encoder.toBytes();
    try {
      out.writeInt(bytes.length());
      out.write(bytes.array());
    } catch (IOException e) {
      throw failure(e);
    }
    size++;
  }

  long size() {
    return size;
  }

  void forEach(Consumer<T> action) {
    try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      out.flush();
      for (long left = size; left > 0; left--) {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        action.accept(reader.apply(new Decoder(Bytes.wrap(bytes), "temporary record")));
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      out.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private WarehouseException failure(IOException cause) {
    return new WarehouseException("use the temporary file", file.toString(), cause);
  }
}
