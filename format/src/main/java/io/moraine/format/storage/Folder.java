package io.moraine.format.storage;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * All files below one location, each known by its key: its path from there. Failures are {@link
 * WarehouseException}s.
 */
public interface Folder {
  /**
   * A file as it is listed.
   *
   * @param modifiedMillis by the storage's clock
   */
  record Item(String key, long bytes, long modifiedMillis) {}

  String locationOf(String key);

  /**
   * The key of the file that a location names, however it is spelled; empty if it is not known to
   * be here.
   */
  Optional<String> keyOf(String location);

  /** One text for all keys that some client takes for the same file. */
  String canonical(String key);

  /**
   * Passes on every file, those of one folder in a row. No link is followed.
   *
   * @param onLinked is given the key of each file to which a link leads
   */
  void list(Consumer<Item> onFile, Consumer<String> onLinked);

  Optional<Item> find(String key);

  /** A file that is gone already is no failure. */
  void delete(List<String> keys);

  /** Removes a folder and those below it, as far as they hold no file. */
  void removeIfEmpty(String key);
}
