package io.moraine.format.delta;

import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import io.moraine.format.folder.SourceFolder;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.IOUtil;

/**
 * Lets Delta Kernel read one table's folder, without Hadoop's file systems, and write nothing.
 *
 * <p>Kernel sees the folder under a fixed name, since it takes paths for URIs in some places and
 * for plain text in others.
 */
final class KernelFiles implements FileIO {
  static final String ROOT = "delta:/table";

  private final SourceFolder folder;
  private String lastOpened = "";

  KernelFiles(SourceFolder folder) {
    this.folder = folder;
  }

  /** The key of the file that Kernel opened last. It reads one at a time. */
  String lastOpened() {
    return lastOpened;
  }

  @Override
  public CloseableIterator<FileStatus> listFrom(String path) throws IOException {
    String first = keyOf(path);
    String parent = first.substring(0, first.lastIndexOf('/') + 1);
    List<FileStatus> files =
        folder.list(parent, subfolder -> false).stream()
            .filter(item -> item.key().indexOf('/', parent.length()) < 0)
            .filter(item -> item.key().compareTo(first) >= 0)
            .map(
                item -> FileStatus.of(ROOT + "/" + item.key(), item.bytes(), item.modifiedMillis()))
            .toList();
    return Utils.toCloseableIterator(files.iterator());
  }

  @Override
  public FileStatus getFileStatus(String path) throws IOException {
    return FileStatus.of(path, newInputFile(path, 0).length(), 0);
  }

  @Override
  public String resolvePath(String path) {
    return path;
  }

  /** The size that Kernel gives is often 0 for unknown. */
  @Override
  public InputFile newInputFile(String path, long fileSize) {
    return new InputFile() {
      @Override
      public long length() throws IOException {
        return existing(path).getLength();
      }

      @Override
      public String path() {
        return path;
      }

      @Override
      public SeekableInputStream newStream() throws IOException {
        return new Stream(existing(path).newStream());
      }
    };
  }

  private org.apache.iceberg.io.InputFile existing(String path) throws IOException {
    lastOpened = keyOf(path);
    var file = folder.file(lastOpened);
    try {
      if (file.exists()) {
        return file;
      }
    } catch (NotFoundException e) {
      // Kernel tells an absent file from a failure only by the exception below.
    }
    throw new FileNotFoundException("there is no file " + file.location());
  }

  private String keyOf(String path) throws IOException {
    return path.startsWith(ROOT + "/")
        ? path.substring(ROOT.length() + 1)
        : folder
            .keyOf(path)
            .orElseThrow(() -> new IOException(path + " is outside the table's folder"));
  }

  @Override
  public Optional<String> getConf(String key) {
    return Optional.empty();
  }

  @Override
  public boolean mkdirs(String path) {
    throw readOnly();
  }

  @Override
  public OutputFile newOutputFile(String path) {
    throw readOnly();
  }

  @Override
  public boolean delete(String path) {
    throw readOnly();
  }

  @Override
  public void copyFileAtomically(String from, String to, boolean overwrite) {
    throw readOnly();
  }

  private static UnsupportedOperationException readOnly() {
    return new UnsupportedOperationException("An import never changes its source");
  }

  private static final class Stream extends SeekableInputStream {
    private final org.apache.iceberg.io.SeekableInputStream in;

    Stream(org.apache.iceberg.io.SeekableInputStream in) {
      this.in = in;
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return in.read(into, offset, length);
    }

    @Override
    public void readFully(byte[] into, int offset, int length) throws IOException {
      IOUtil.readFully(in, into, offset, length);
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
  }
}
