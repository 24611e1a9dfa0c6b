package io.moraine.cli.admin;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * A file that only its owner can read, and that takes its name once it is on disk. Until then it
 * lies hidden beside the target, and goes when closed or interrupted.
 */
final class BackupFile implements Closeable {
  private final Path target;
  private final Path folder;
  private final Path temporary;
  private final Thread onExit = new Thread(this::remove);

  BackupFile(Path name) throws IOException {
    boolean exists = Files.exists(name);
    target = exists ? name.toRealPath() : name.toAbsolutePath();
    if (exists && !Files.isRegularFile(target)) {
      throw new IOException("it is not a regular file");
    }
    folder = requireNonNull(target.getParent());
    if (!Files.isDirectory(folder)) {
      throw new IOException("there is no such folder");
    }
    // The JDK makes a temporary file with no permissions for others.
    temporary = Files.createTempFile(folder, ".moraine-backup-", ".tmp");
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  Path path() {
    return temporary;
  }

  /** Fails if the name has been taken meanwhile. */
  void publish() throws IOException {
    sync(temporary, StandardOpenOption.WRITE);
    Files.move(temporary, target);
    sync(folder, StandardOpenOption.READ);
  }

  /** Takes the place of any file of that name, in one step. */
  void publishReplacing() throws IOException {
    sync(temporary, StandardOpenOption.WRITE);
    Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    sync(folder, StandardOpenOption.READ);
  }

  private static void sync(Path path, StandardOpenOption mode) throws IOException {
    try (FileChannel channel = FileChannel.open(path, mode)) {
      channel.force(true);
    }
  }

  @Override
  public void close() {
    remove();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException e) {
      // The JVM is ending already, and the hook finds nothing left.
    }
  }

  private void remove() {
    try {
      Files.deleteIfExists(temporary);
    } catch (IOException e) {
      // Only a hidden file is left, and the command's outcome is settled.
    }
  }
}
