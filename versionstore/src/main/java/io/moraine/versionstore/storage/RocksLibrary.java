package io.moraine.versionstore.storage;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;

/**
 * Loads RocksDB's native library. RocksDB itself unpacks 17 MB to a temporary file that only an
 * orderly exit removes, so a server that is killed again and again would fill the disk.
 */
final class RocksLibrary {
  /** RocksDB's own variable, for machines whose temporary folder may not hold programs. */
  private static final String FOLDER_VARIABLE = "ROCKSDB_SHAREDLIB_DIR";

  private static boolean loaded;

  private RocksLibrary() {}

  static synchronized void load() {
    if (loaded) {
      return;
    }
    String parent =
        requireNonNullElse(System.getenv(FOLDER_VARIABLE), System.getProperty("java.io.tmpdir"));
    try {
      Path folder = Files.createTempDirectory(Path.of(parent), "moraine-rocksdb");
      try {
        NativeLibraryLoader.getInstance().loadLibrary(folder.toString());
      } finally {
        remove(folder.toFile());
      }
      RocksDB.loadLibrary();
      loaded = true;
    } catch (IOException | RuntimeException | UnsatisfiedLinkError e) {
      throw new StorageException(
          "Cannot load RocksDB's library by way of %s (%s chooses another folder): %s"
              .formatted(parent, FOLDER_VARIABLE, e),
          e);
    }
  }

  /** A loaded library needs its file no more, except on Windows, where this has no effect. */
  private static void remove(File folder) {
    for (File file : requireNonNullElse(folder.listFiles(), new File[0])) {
      file.delete();
    }
    folder.delete();
  }
}
