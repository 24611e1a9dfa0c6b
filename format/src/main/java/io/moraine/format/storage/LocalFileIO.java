package io.moraine.format.storage;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/** Local files without Hadoop. A file is on disk, and so is its name, once its stream is closed. */
public final class LocalFileIO implements FileIO {
  private static final long serialVersionUID = 1;

  @Override
  public InputFile newInputFile(String location) {
    return new LocalInputFile(location, Locations.toPath(location));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new LocalOutputFile(location, Locations.toPath(location));
  }

  @Override
  public void deleteFile(String location) {
    try {
      Files.deleteIfExists(Locations.toPath(location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Map<String, String> properties() {
    return Map.of();
  }

  private static void createFolders(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Path parent = requireNonNull(folder.getParent());
      createFolders(parent);
      Files.createDirectories(folder);
      sync(parent);
    }
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }

  private record LocalInputFile(String location, Path path) implements InputFile {
    @Override
    public long getLength() {
      return existing().getLength();
    }

    @Override
    public SeekableInputStream newStream() {
      return existing().newStream();
    }

    /** Only regular files count: opening a pipe would block for good. */
    @Override
    public boolean exists() {
      return Files.isRegularFile(path);
    }

    private InputFile existing() {
      if (!exists()) {
        throw new NotFoundException("No such file: %s", location);
      }
      return org.apache.iceberg.Files.localInput(path.toFile());
    }
  }

  private record LocalOutputFile(String location, Path path) implements OutputFile {
    @Override
    public PositionOutputStream create() {
      return open(StandardOpenOption.CREATE_NEW);
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return open(StandardOpenOption.CREATE);
    }

    @Override
    public InputFile toInputFile() {
      return new LocalInputFile(location, path);
    }

    private PositionOutputStream open(StandardOpenOption creation) {
      Path folder = requireNonNull(path.getParent());
      try {
        createFolders(folder);
        return new SyncedStream(
            FileChannel.open(
                path, creation, StandardOpenOption.WRITE, StandardOpenOption.TRUNCATE_EXISTING),
            folder);
      } catch (FileAlreadyExistsException e) {
        throw new AlreadyExistsException(e, "A file is in the way: %s", e.getFile());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final class SyncedStream extends PositionOutputStream {
    private final FileChannel channel;
    private final Path folder;
    private final OutputStream out;
    private long position;

    SyncedStream(FileChannel channel, Path folder) {
      this.channel = channel;
      this.folder = folder;
      this.out = new BufferedOutputStream(Channels.newOutputStream(channel));
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void write(int value) throws IOException {
      out.write(value);
      position++;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      out.write(bytes, offset, length);
      position += length;
    }

    @Override
    public void close() throws IOException {
      if (channel.isOpen()) {
        try (channel) {
          out.flush();
          channel.force(true);
        }
        sync(folder);
      }
    }
  }
}
