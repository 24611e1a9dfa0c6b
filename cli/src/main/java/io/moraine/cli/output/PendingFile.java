package io.moraine.cli.output;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.UUID;

/**
 * A file that takes its name once it is whole and on disk. Until then it lies hidden beside the
 * target, and goes when closed or interrupted.
 */
public final class PendingFile implements Closeable {
  private final Path target;
  private final Path temporary;
  private final Thread onExit = new Thread(this::remove);

  private PendingFile(Path target, Path temporary) {
    this.target = target;
    this.temporary = temporary;
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  /** With the permissions of the file that it replaces, or else the usual ones. */
  public static PendingFile of(Path name) throws IOException {
    Path target = targetOf(name);
    PendingFile file =
        new PendingFile(
            target,
            Files.createFile(target.resolveSibling(".moraine-" + UUID.randomUUID() + ".tmp")));
    file.keepPermissions();
    return file;
  }

  public static PendingFile forOwnerOnly(Path name) throws IOException {
    Path target = targetOf(name);
    // The JDK makes a temporary file with no permissions for others.
    return new PendingFile(target, Files.createTempFile(target.getParent(), ".moraine-", ".tmp"));
  }

  private static Path targetOf(Path name) throws IOException {
    boolean exists = Files.exists(name);
    Path target = exists ? name.toRealPath() : name.toAbsolutePath();
    if (exists && !Files.isRegularFile(target)) {
      throw new IOException("it is not a regular file");
    } else if (!Files.isDirectory(requireNonNull(target.getParent()))) {
      throw new IOException("there is no such folder");
    }
    return target;
  }

  public Path path() {
    return temporary;
  }

  /** A writer that makes the file anew must call this again. */
  public void keepPermissions() throws IOException {
    var view = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    if (view != null && Files.exists(target)) {
      Files.setPosixFilePermissions(temporary, view.readAttributes().permissions());
    }
  }

  /** Fails if the name has been taken meanwhile. */
  public void publish() throws IOException {
    move();
  }

  /** Takes the place of any file of that name, in one step. */
  public void publishReplacing() throws IOException {
    move(StandardCopyOption.ATOMIC_MOVE);
  }

  private void move(StandardCopyOption... options) throws IOException {
    sync(temporary);
    Files.move(temporary, target, options);
    sync(requireNonNull(target.getParent()));
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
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
