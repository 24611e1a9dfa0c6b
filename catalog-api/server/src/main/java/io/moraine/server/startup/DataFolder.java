package io.moraine.server.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.core.error.CatalogException;
import io.moraine.server.records.Database;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.storage.RocksStorage;
import io.moraine.versionstore.storage.StorageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/**
 * The folder that holds a store, locked for one server. Its format version is a plain file, so that
 * a newer store is refused before RocksDB has opened, and so changed, anything.
 */
final class DataFolder implements AutoCloseable {
  private static final String VERSION_FILE = "format-version";

  private final Path folder;
  private final FileChannel lock;

  private DataFolder(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  static DataFolder open(Path folder) {
    try {
      Path versionFile = folder.resolve(VERSION_FILE);
      if (Files.exists(versionFile)) {
        checkVersion(folder, new String(Files.readAllBytes(versionFile), UTF_8).strip());
      }
      Files.createDirectories(folder);
      FileChannel lock =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw CatalogException.invalid(
                "The data folder %s is in use by another Moraine server".formatted(folder))
            .withHint("Stop that server, or choose another folder with --data.");
      }
      if (!Files.exists(versionFile)) {
        Path unfinished = folder.resolve(VERSION_FILE + ".new");
        Files.writeString(
            unfinished,
            VersionStore.FORMAT_VERSION + "\n",
            StandardOpenOption.CREATE,
            StandardOpenOption.TRUNCATE_EXISTING,
            StandardOpenOption.SYNC);
        Files.move(unfinished, versionFile, StandardCopyOption.ATOMIC_MOVE);
      }
      return new DataFolder(folder, lock);
    } catch (IOException e) {
      String reason =
          e instanceof FileAlreadyExistsException && Files.exists(folder)
              ? "it is a file"
              : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
      throw CatalogException.invalid("Cannot use the data folder %s: %s".formatted(folder, reason))
          .withHint("Choose a folder that can be written with --data.");
    }
  }

  private static void checkVersion(Path folder, String found) {
    if (!found.matches("[1-9][0-9]{0,8}")) {
      throw CatalogException.invalid(
              "%s does not hold a format version".formatted(folder.resolve(VERSION_FILE)))
          .withHint("Check that --data names a Moraine data folder.");
    }
    if (Integer.parseInt(found) > VersionStore.FORMAT_VERSION) {
      throw CatalogException.invalid(
              "The data folder %s is from a newer Moraine: it has format %s, and this version reads up to %d"
                  .formatted(folder, found, VersionStore.FORMAT_VERSION))
          .withHint("Upgrade Moraine. The folder was not changed.");
    }
  }

  RocksStorage openStore() {
    try {
      return RocksStorage.open(folder.resolve("store"));
    } catch (StorageException e) {
      throw storeFailure(e);
    }
  }

  Database openDatabase() {
    return Database.open(folder.resolve("records"));
  }

  static CatalogException storeFailure(RuntimeException cause) {
    return CatalogException.from(cause)
        .withHint(
            "See that the disk has room and can be written. If a file of the store is damaged or"
                + " missing, restore the data folder from a copy.");
  }

  @Override
  public void close() {
    try {
      lock.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
