package io.moraine.core.gc;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.format.storage.Folder;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The files that a sweep is deleting just now. No lease keeps a paused server from deleting them
 * when it wakes. So whoever takes over deletes them first, and only then lets commits bring in old
 * files.
 */
final class DoomedFiles {
  static final Bytes KEY = Bytes.utf8("gc/deleting");

  private static final int FORMAT_VERSION = 1;

  private final VersionStore store;

  DoomedFiles(VersionStore store) {
    this.store = store;
  }

  void announce(List<String> keys) {
    if (store.isShared()) {
      replace(Encoder.versioned(FORMAT_VERSION).list(keys, Encoder::text).toBytes());
    }
  }

  /** Spares a file that was written anew since. */
  void delete(Folder folder, long writtenBeforeMillis) {
    Bytes stored = store.record(KEY);
    if (stored != null) {
      Decoder in = Decoder.versioned(stored, "list of doomed files", FORMAT_VERSION);
      folder.delete(
          in.end(in.list(Decoder::text)).stream()
              .filter(
                  key ->
                      folder
                          .find(key)
                          .filter(file -> file.modifiedMillis() < writtenBeforeMillis)
                          .isPresent())
              .toList());
    }
  }

  void forget() {
    replace(null);
  }

  private void replace(@Nullable Bytes value) {
    Bytes stored = store.record(KEY);
    if (!Objects.equals(stored, value)
        && !store.updateRecords(List.of(new RecordUpdate(KEY, stored, value)))) {
      throw overtaken();
    }
  }

  static CatalogException overtaken() {
    return new CatalogException(
        ErrorCode.BUSY, "Another garbage collection has started, so this one stops");
  }
}
