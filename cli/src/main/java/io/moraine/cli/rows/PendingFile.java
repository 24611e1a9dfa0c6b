package io.moraine.cli.rows;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/** A file that takes its name only when complete. Until then it goes when closed or interrupted. */
final class PendingFile implements Closeable {
  private final Path target;
  private final Path temporary;
  private final Thread onExit = new Thread(this::remove);

  PendingFile(Path name) throws IOException {
    boolean exists = Files.exists(name);
    target = exists ? name.toRealPath() : name.toAbsolutePath();
    if (exists && !Files.isRegularFile(target)) {
      throw new IOException("it is not a regular file");
    } else if (!Files.isDirectory(requireNonNull(target.getParent()))) {
      throw new IOException("there is no such folder");
    }
    temporary = Files.createFile(target.resolveSibling(".moraine-" + UUID.randomUUID() + ".tmp"));
    Runtime.getRuntime().addShutdownHook(onExit);
    keepPermissions();
  }

  Path path() {
    return temporary;
  }

  void publish() throws IOException {
    keepPermissions();
    Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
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

  private void keepPermissions() throws IOException {
    var view = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    if (view != null && Files.exists(target)) {
      Files.setPosixFilePermissions(temporary, view.readAttributes().permissions());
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
