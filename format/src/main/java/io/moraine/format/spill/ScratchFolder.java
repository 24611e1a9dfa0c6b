package io.moraine.format.spill;

import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A private temporary folder, made on first use. It goes when closed or when the JVM ends, and what
 * a killed process left goes with the next one's first use.
 */
public final class ScratchFolder implements AutoCloseable {
  private static final String PREFIX = "moraine-scratch-";
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(1);

  private final Path parent;
  private final Thread onExit = new Thread(this::remove);
  private @Nullable Path folder;
  private @Nullable FileChannel lock;
  private boolean isRemoved;
  private int names;

  /** Under the JVM's folder for temporary files. */
  public ScratchFolder() {
    this(Path.of(System.getProperty("java.io.tmpdir")));
  }

  public ScratchFolder(Path parent) {
    this.parent = parent;
  }

  /** A path inside it that nothing has used. */
  public synchronized Path newPath(String suffix) {
    try {
      if (isRemoved) {
        throw new IOException("the process is ending");
      } else if (folder == null) {
        removeAbandoned();
        folder = Files.createTempDirectory(parent, PREFIX + ProcessHandle.current().pid() + "-");
        lock = openLock(folder);
        lock.lock();
        Runtime.getRuntime().addShutdownHook(onExit);
      }
      return folder.resolve(names++ + suffix);
    } catch (IOException e) {
      throw new WarehouseException("make a temporary folder in", parent.toString(), e);
    }
  }

  @Override
  public synchronized void close() {
    if (folder != null) {
      try {
        Runtime.getRuntime().removeShutdownHook(onExit);
      } catch (IllegalStateException e) {
        // The JVM is ending already, and the hook finds nothing left.
      }
    }
    remove();
  }

  private synchronized void remove() {
    isRemoved = true;
    try (FileChannel held = lock) {
      if (folder != null && held != null && held.isOpen()) {
        deleteTree(folder);
      }
    } catch (IOException | UncheckedIOException e) {
      // The next process tries again.
    }
  }

  /**
   * Its own folders are left unopened: closing any handle of a file frees a process's lock on it.
   */
  private void removeAbandoned() throws IOException {
    String own = PREFIX + ProcessHandle.current().pid() + "-";
    try (var folders = Files.newDirectoryStream(parent, PREFIX + "*")) {
      for (Path other : folders) {
        if (!other.getFileName().toString().startsWith(own)) {
          removeIfAbandoned(other);
        }
      }
    }
  }

  private static void removeIfAbandoned(Path other) {
    try {
      if (Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
          && Files.getOwner(other).getName().equals(System.getProperty("user.name"))
          && Files.getLastModifiedTime(other)
              .toInstant()
              .isBefore(Instant.now().minus(ABANDONED_AFTER))) {
        try (FileChannel owner = openLock(other)) {
          if (owner.tryLock() != null) {
            deleteTree(other);
          }
        }
      }
    } catch (IOException | UncheckedIOException | OverlappingFileLockException e) {
      // Another process is removing it too.
    }
  }

  private static FileChannel openLock(Path folder) throws IOException {
    return FileChannel.open(
        folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  private static void deleteTree(Path root) throws IOException {
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(path);
      }
    }
  }
}
