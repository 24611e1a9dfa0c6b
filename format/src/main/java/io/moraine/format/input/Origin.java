package io.moraine.format.input;

import io.moraine.format.rows.DataException;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/**
 * One file to load, which can be read any number of times.
 *
 * @param name what messages call it
 * @param folderValues from the folders named COLUMN=VALUE that it lies in; an empty one is null
 */
public record Origin(String name, Path path, long bytes, Map<String, String> folderValues) {
  private static final int BUFFER_BYTES = 64 << 10;

  /** Its content, unpacked if it is gzip. The listener hears of each stored byte that is read. */
  InputStream open(LongConsumer onBytes) throws IOException {
    InputStream stored =
        new FilterInputStream(new FileInputStream(path.toFile())) {
          @Override
          public int read(byte[] buffer, int offset, int length) throws IOException {
            int count = super.read(buffer, offset, length);
            onBytes.accept(Math.max(0, count));
            return count;
          }
        };
    try {
      InputStream buffered = new BufferedInputStream(stored, BUFFER_BYTES);
      return isGzip() ? new GZIPInputStream(buffered, BUFFER_BYTES) : buffered;
    } catch (IOException e) {
      stored.close();
      throw e;
    }
  }

  byte[] head(int count) {
    try (InputStream in = open(read -> {})) {
      return in.readNBytes(count);
    } catch (IOException e) {
      throw unreadable(e);
    }
  }

  boolean isGzip() throws IOException {
    try (InputStream in = Files.newInputStream(path)) {
      return (in.read() | in.read() << Byte.SIZE) == GZIPInputStream.GZIP_MAGIC;
    }
  }

  public String place(long line) {
    return name + ", line " + line;
  }

  DataException unreadable(IOException cause) {
    if (cause instanceof EOFException) {
      return new DataException(
          name + " is cut short: its gzip data ends early", "Copy or export it again.");
    } else if (cause instanceof ZipException) {
      return new DataException(
          "%s is a damaged gzip file: %s".formatted(name, cause.getMessage()),
          "Copy or export it again.");
    }
    return unreadable(name, cause);
  }

  static DataException unreadable(String name, IOException cause) {
    String reason =
        cause instanceof NoSuchFileException
            ? "there is no such file or folder"
            : cause instanceof AccessDeniedException
                ? "permission denied"
                : cause instanceof FileSystemLoopException
                    ? "its links form a loop"
                    : cause.getMessage();
    return new DataException("Cannot read %s: %s".formatted(name, reason));
  }
}
