package io.moraine.core.table;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.revision.Fence;
import io.moraine.core.write.FileWorkers;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.reach.ReachableFiles;
import io.moraine.format.storage.Folder;
import io.moraine.format.storage.Warehouse;
import io.moraine.format.storage.WarehouseException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * Keeps a commit from bringing in files that garbage collection took for unused: those of a write
 * that outlasted the grace period, old ones that are added again, or those of old metadata that is
 * registered.
 */
public final class LateFiles {
  private final Warehouse warehouse;
  private final FileWorkers workers;
  private final Clock clock;

  public LateFiles(Warehouse warehouse, FileWorkers workers, Clock clock) {
    this.warehouse = warehouse;
    this.workers = workers;
    this.clock = clock;
  }

  /** Checks the files of the snapshots and statistics that a commit adds. */
  void checkAdded(Fence.State fence, TableMetadata table) {
    checkAdded(fence, table, table.changes());
  }

  void checkAdded(Fence.State fence, TableMetadata table, List<MetadataUpdate> changes) {
    if (fence.sweepingBeforeMillis() == null && clock.millis() >= fence.waryUntilMillis()) {
      return;
    }
    Check check = new Check(fence);
    for (MetadataUpdate change : changes) {
      if (change instanceof MetadataUpdate.AddSnapshot add) {
        check.reading(() -> check.files.readAdded(table, add.snapshot()));
      } else if (change instanceof MetadataUpdate.SetStatistics set) {
        check.add(set.statisticsFile().path());
      } else if (change instanceof MetadataUpdate.SetPartitionStatistics set) {
        check.add(set.partitionStatisticsFile().path());
      }
    }
    check.flush();
  }

  /**
   * Checks all files of a table. Wherever it lives now, it may have lived in the catalog's folder.
   */
  void checkRegistered(Fence.State fence, MetadataFile<TableMetadata> file) {
    if (fence.waryUntilMillis() == 0) {
      return;
    }
    Check check = new Check(fence);
    check.add(file.location());
    for (ReachableFiles.Part<Snapshot> snapshot : check.files.snapshotsOf(file.metadata())) {
      check.reading(
          () ->
              check
                  .files
                  .manifestsOf(snapshot)
                  .forEach(manifest -> check.reading(() -> check.files.read(manifest))));
    }
    check.flush();
  }

  void checkRegistered(Fence.State fence, String viewMetadata) {
    Check check = new Check(fence);
    check.add(viewMetadata);
    check.flush();
  }

  private final class Check {
    private static final int FILES_AT_ONCE = 1000;

    private final Fence.State fence;
    private final Folder folder = warehouse.folder();
    private final ReachableFiles files =
        new ReachableFiles(warehouse.io(), new HashSet<String>()::add, this::add);
    private final List<String> keys = new ArrayList<>();

    Check(Fence.State fence) {
      this.fence = fence;
    }

    void add(String location) {
      folder.keyOf(location).ifPresent(keys::add);
      if (keys.size() == FILES_AT_ONCE) {
        flush();
      }
    }

    void reading(Runnable reader) {
      try {
        reader.run();
      } catch (WarehouseException e) {
        // Engines may keep manifests where the server must not look.
        if (folder.keyOf(e.location()).isPresent()) {
          add(e.location());
          flush();
          throw e;
        }
      }
    }

    void flush() {
      List<String> batch = List.copyOf(keys);
      keys.clear();
      workers.map(batch, this::require);
    }

    private Folder.Item require(String key) {
      Folder.Item file =
          folder
              .find(key)
              .orElseThrow(
                  () ->
                      CatalogException.invalid(
                              "The file %s is gone: garbage collection deletes unused files after its grace period"
                                  .formatted(folder.locationOf(key)))
                          .withHint(
                              "Nothing was committed. Write the data again, and give `moraine gc` a"
                                  + " --grace that is longer than any write."));
      Long sweepingBefore = fence.sweepingBeforeMillis();
      if (sweepingBefore != null && file.modifiedMillis() < sweepingBefore) {
        throw new CatalogException(
                ErrorCode.BUSY,
                "Garbage collection is deleting unused files that are as old as "
                    + folder.locationOf(key))
            .withHint("Nothing was committed. Try again when it has ended.");
      }
      return file;
    }
  }
}
