package io.moraine.format.folder;

import io.moraine.format.storage.Locations;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.io.FileIO;

/** Local disk or S3, which a client lists and opens with its user's own rights. */
public sealed interface ClientStorage extends AutoCloseable permits DiskStorage, BucketStorage {
  /**
   * A file as it is listed.
   *
   * @param isRegular false for a link or a pipe
   */
  record Item(String key, long bytes, long modifiedMillis, boolean isRegular) {}

  /** The names of what is directly in a folder, in order. */
  record Children(List<String> folders, List<String> files) {}

  /** The storage of a normalized location. The properties are those of {@code S3FileIO}. */
  static ClientStorage of(String location, Map<String, String> properties) {
    return Locations.isLocal(location) ? new DiskStorage() : new BucketStorage(properties);
  }

  FileIO io();

  /** One level only, so that a walk can stay out of data folders. Empty for no such folder. */
  Children childrenOf(String location);

  /**
   * All files below a subfolder, with their paths from the root as keys. No link is followed.
   *
   * @param subfolder ends with a slash, or is empty
   * @param isWanted gets the key of a folder. It only saves work: files of others may be listed
   */
  List<Item> filesBelow(String root, String subfolder, Predicate<String> isWanted);

  /** Whether there is a folder at a location, as far as one may look. */
  boolean seesFolder(String location);

  @Override
  default void close() {
    io().close();
  }
}
