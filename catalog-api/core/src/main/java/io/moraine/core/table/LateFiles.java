package io.moraine.core.table;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Fence;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.reach.ReachableFiles;
import io.moraine.format.storage.Folder;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.Warehouse;
import io.moraine.format.storage.WarehouseException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * Keeps a commit from bringing in files that garbage collection took for unused: those of a write
 * that outlasted the grace period, or of an old metadata file that is registered again.
 */
public final class LateFiles {
  /**
   * A grace period of at least this is trusted once its run has ended, so commits open no manifest.
   */
  private static final Duration LONGEST_CHECKED_WRITE = Duration.ofDays(1);

  private final Warehouse warehouse;
  private final Clock clock;

  public LateFiles(Warehouse warehouse, Clock clock) {
    this.warehouse = warehouse;
    this.clock = clock;
  }

  /** Checks the files of the snapshots and statistics that a commit adds. */
  void checkAdded(Fence.State fence, TableMetadata table) {
    if (fence.sweepingBeforeMillis() == null
        && (fence.sweptBeforeMillis() == 0
            || clock.millis() - fence.sweptBeforeMillis() > LONGEST_CHECKED_WRITE.toMillis())) {
      return;
    }
    for (MetadataUpdate change : table.changes()) {
      if (change instanceof MetadataUpdate.AddSnapshot add) {
        check(fence, files -> files.readAdded(table, add.snapshot()));
      } else if (change instanceof MetadataUpdate.SetStatistics set) {
        checkFile(fence, warehouse.folder(), set.statisticsFile().path());
      } else if (change instanceof MetadataUpdate.SetPartitionStatistics set) {
        checkFile(fence, warehouse.folder(), set.partitionStatisticsFile().path());
      }
    }
  }

  /** Checks all files of a table, if it has ever lived in the catalog's folder. */
  void checkRegistered(Fence.State fence, MetadataFile<TableMetadata> file) {
    Folder folder = warehouse.folder();
    Stream<String> homes =
        Stream.concat(
            Stream.of(file.location(), file.metadata().location()),
            file.metadata().snapshots().stream()
                .map(Snapshot::manifestListLocation)
                .filter(Objects::nonNull));
    if (fence.sweptBeforeMillis() > 0
        && homes.anyMatch(location -> ownKey(folder, location).isPresent())) {
      checkRegistered(fence, file.location());
      check(fence, files -> files.readAll(file.metadata()));
    }
  }

  void checkRegistered(Fence.State fence, String metadataLocation) {
    if (fence.sweepingBeforeMillis() != null) {
      checkFile(fence, warehouse.folder(), metadataLocation);
    }
  }

  private void check(Fence.State fence, Consumer<ReachableFiles> reader) {
    Folder folder = warehouse.folder();
    Set<String> read = new HashSet<>();
    try {
      reader.accept(
          new ReachableFiles(
              warehouse.io(), read::add, location -> checkFile(fence, folder, location)));
    } catch (WarehouseException e) {
      // Engines may keep manifests where the server must not look.
      if (ownKey(folder, e.location()).isPresent()) {
        checkFile(fence, folder, e.location());
        throw e;
      }
    }
  }

  private static void checkFile(Fence.State fence, Folder folder, String location) {
    Optional<String> key = ownKey(folder, location);
    if (key.isEmpty()) {
      return;
    }
    Folder.Item file =
        folder
            .find(key.get())
            .orElseThrow(
                () ->
                    CatalogException.invalid(
                            "The file %s is gone: garbage collection deletes unused files after its grace period"
                                .formatted(location))
                        .withHint(
                            "Nothing was committed. Write the data again, and give `moraine gc` a"
                                + " --grace that is longer than any write."));
    Long sweepingBefore = fence.sweepingBeforeMillis();
    if (sweepingBefore != null && file.modifiedMillis() < sweepingBefore) {
      throw new CatalogException(
              ErrorCode.BUSY,
              "Garbage collection is deleting unused files that are as old as " + location)
          .withHint("Nothing was committed. Try again when it has ended.");
    }
  }

  private static Optional<String> ownKey(Folder folder, String location) {
    try {
      return folder.keyOf(location);
    } catch (LocationRefusedException e) {
      return Optional.empty();
    }
  }
}
