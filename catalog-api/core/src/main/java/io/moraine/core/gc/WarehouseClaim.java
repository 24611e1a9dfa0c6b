package io.moraine.core.gc;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.format.storage.Warehouse;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.util.List;
import java.util.UUID;

/**
 * Which store may delete in a warehouse. A restored backup has its original's id and shares its
 * folder, and each would take the other's new files for garbage. So the folder's mark names just
 * one.
 */
public final class WarehouseClaim {
  private static final int FORMAT_VERSION = 1;
  private static final Bytes KEY = Bytes.utf8("warehouse-claim");

  private final Warehouse warehouse;
  private final String name;

  WarehouseClaim(VersionStore store, Warehouse warehouse) {
    this.warehouse = warehouse;
    Bytes copy = store.record(KEY);
    name =
        store.identity().id()
            + (copy == null
                ? ""
                : " " + Decoder.versioned(copy, "warehouse claim", FORMAT_VERSION).uuid());
  }

  /** Gives a restored store a name of its own, which no warehouse's mark has. */
  public static void disown(Storage storage) {
    storage.publish(
        List.of(),
        List.of(
            new Write(
                Space.RECORDS,
                KEY,
                Encoder.versioned(FORMAT_VERSION).uuid(UUID.randomUUID()).toBytes())));
  }

  void takeOver() {
    warehouse.setOwner(name);
  }

  boolean holds() {
    return warehouse.owner().equals(name);
  }

  void require() {
    if (!holds()) {
      throw new CatalogException(
              ErrorCode.WAREHOUSE_NOT_OWNED,
              "The warehouse folder %s is not marked as this store's: it may belong to the original of a restored backup, or to a restored copy that took it over"
                  .formatted(warehouse.folder().locationOf("")))
          .withHint(
              "Check the server's --warehouse. If no other catalog uses it any more, run `moraine"
                  + " gc --take-over`, first with --dry-run: it deletes what only the other one"
                  + " has.");
    }
  }
}
