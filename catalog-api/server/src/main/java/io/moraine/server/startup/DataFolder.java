package io.moraine.server.startup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.moraine.core.error.CatalogException;
import io.moraine.server.records.Database;
import io.moraine.server.records.EmbeddedDatabase;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.storage.RocksStorage;
import io.moraine.versionstore.storage.StorageException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The folder that holds a store, locked for one server. Its format version is a plain file, so that
 * a newer store is refused before RocksDB has opened, and so changed, anything.
 */
public final class DataFolder implements AutoCloseable {
  private static final String VERSION_FILE = "format-version";
  private static final String LOCK_FILE = "lock";
  private static final String STORE = "store";
  private static final String RECORDS = "records";

  /** Where a restore builds. No server starts beside it, and it is all that a restore deletes. */
  private static final String UNFINISHED_RESTORE = "restore.unfinished";

  /** The same once it is whole, until its contents have been moved into place. */
  private static final String FINISHED_RESTORE = "restore.finished";

  private final Path folder;
  private final FileChannel lock;

  /** What a restore writes. */
  public interface Contents {
    /** Makes a version store in one folder, and any database in the other, both synced. */
    void write(Path store, Path records) throws IOException;
  }

  private DataFolder(Path folder, FileChannel lock) {
    this.folder = folder;
    this.lock = lock;
  }

  static DataFolder open(Path folder) {
    DataFolder data = lock(folder);
    try {
      data.prepare();
      return data;
    } catch (IOException e) {
      data.close();
      throw unusable(folder, e);
    } catch (RuntimeException e) {
      data.close();
      throw e;
    }
  }

  private void prepare() throws IOException {
    if (Files.exists(folder.resolve(UNFINISHED_RESTORE))) {
      throw CatalogException.invalid(
              "The data folder %s holds a restore that did not finish".formatted(folder))
          .withHint(
              "Run `moraine admin restore` again, or delete %s to do without it."
                  .formatted(folder.resolve(UNFINISHED_RESTORE)));
    }
    if (Files.exists(folder.resolve(FINISHED_RESTORE))) {
      checkVersion(folder.resolve(FINISHED_RESTORE));
      moveRestoreIntoPlace();
    }
    if (!Files.exists(folder.resolve(VERSION_FILE))) {
      writeVersion(folder, VersionStore.FORMAT_VERSION);
    }
  }

  /** Refuses a folder that a restore must not fill. It changes nothing. */
  public static void checkHoldsNoStore(Path folder) {
    EmbeddedDatabase.checkPath(folder);
    List<String> found =
        Stream.of(STORE, RECORDS, FINISHED_RESTORE)
            .filter(name -> Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS))
            .toList();
    if (!found.isEmpty()) {
      throw CatalogException.invalid(
              "The data folder %s holds a catalog already, and a restore never overwrites one"
                  .formatted(folder))
          .withHint(
              "Choose another folder with --data. Or stop any server on this one, and move %s out of it."
                  .formatted(String.join("/ and ", found) + "/"));
    }
  }

  /**
   * Fills a folder that holds no store, and leaves all else in it alone. Wherever this is cut off,
   * a server on the folder either refuses to start or finds the contents whole.
   */
  public static void restore(Path folder, int storeVersion, Contents contents) throws IOException {
    try (DataFolder data = lock(folder)) {
      checkHoldsNoStore(folder);
      Path unfinished = folder.resolve(UNFINISHED_RESTORE);
      try {
        if (!Files.isDirectory(unfinished, LinkOption.NOFOLLOW_LINKS)) {
          Files.createDirectory(unfinished);
        }
        empty(unfinished);
        sync(folder);
      } catch (IOException e) {
        throw unusable(folder, e);
      }
      try {
        contents.write(unfinished.resolve(STORE), unfinished.resolve(RECORDS));
        writeVersion(unfinished, storeVersion);
        sync(unfinished);
      } catch (IOException | RuntimeException e) {
        // This frees the disk. The folder itself stays, to keep a server from starting empty.
        empty(unfinished);
        throw e;
      }
      Files.move(unfinished, folder.resolve(FINISHED_RESTORE), StandardCopyOption.ATOMIC_MOVE);
      sync(folder);
      data.moveRestoreIntoPlace();
      sync(requireNonNullElse(folder.getParent(), folder));
    }
  }

  private void moveRestoreIntoPlace() throws IOException {
    Path finished = folder.resolve(FINISHED_RESTORE);
    for (String name : List.of(VERSION_FILE, RECORDS, STORE)) {
      if (Files.exists(finished.resolve(name))) {
        // A rename replaces a file, but never a folder that holds anything.
        Files.move(finished.resolve(name), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    sync(folder);
    Files.delete(finished);
  }

  private static DataFolder lock(Path folder) {
    try {
      checkVersion(folder);
      Files.createDirectories(folder);
      FileChannel lock =
          FileChannel.open(
              folder.resolve(LOCK_FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        boolean isRestore = Files.exists(folder.resolve(UNFINISHED_RESTORE));
        throw CatalogException.invalid(
                "The data folder %s is in use by %s"
                    .formatted(folder, isRestore ? "a restore" : "another Moraine server"))
            .withHint(
                (isRestore ? "Wait for it" : "Stop that server")
                    + ", or choose another folder with --data.");
      }
      return new DataFolder(folder, lock);
    } catch (IOException e) {
      throw unusable(folder, e);
    }
  }

  private static CatalogException unusable(Path folder, IOException e) {
    String reason =
        e instanceof FileAlreadyExistsException && Files.isRegularFile(folder)
            ? "it is a file"
            : e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
    return CatalogException.invalid("Cannot use the data folder %s: %s".formatted(folder, reason))
        .withHint("Choose a folder that can be written with --data.");
  }

  private static void writeVersion(Path folder, int version) throws IOException {
    Path unfinished = folder.resolve(VERSION_FILE + ".new");
    Files.writeString(
        unfinished,
        version + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.TRUNCATE_EXISTING,
        StandardOpenOption.SYNC);
    Files.move(unfinished, folder.resolve(VERSION_FILE), StandardCopyOption.ATOMIC_MOVE);
  }

  private static void empty(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.skip(1).sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel entries = FileChannel.open(folder)) {
      entries.force(true);
    }
  }

  private static void checkVersion(Path folder) throws IOException {
    if (!Files.exists(folder.resolve(VERSION_FILE))) {
      return;
    }
    String found = new String(Files.readAllBytes(folder.resolve(VERSION_FILE)), UTF_8).strip();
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
      return RocksStorage.open(folder.resolve(STORE));
    } catch (StorageException e) {
      throw storeFailure(e);
    }
  }

  Database openDatabase() {
    return EmbeddedDatabase.open(folder.resolve(RECORDS));
  }

  static CatalogException storeFailure(RuntimeException cause) {
    return CatalogException.from(cause)
        .withHint(
            "See that the disk has room and can be written. If a file of the store is damaged or"
                + " missing, restore the data folder with `moraine admin restore`.");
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
