package io.moraine.format.reach;

import io.moraine.format.diff.Manifests;
import io.moraine.format.storage.TableFolders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/**
 * The steps from a table's metadata down to its data. Each passes on the files that it finds, and
 * returns those that are yet to be read. A file that is cut off or damaged is a failure, never a
 * shorter list.
 *
 * @param isNew is asked once before a manifest list or manifest is read, so that shared ones are
 *     read once
 */
public record ReachableFiles(FileIO io, Predicate<String> isNew, Consumer<String> onFile) {
  /** A snapshot or a manifest, with the specs that it takes to read it. */
  public record Part<T>(T value, Map<Integer, PartitionSpec> specs) {}

  /** The metadata log is left out: nothing reads the files that it names. */
  public List<Part<Snapshot>> snapshotsOf(TableMetadata table) {
    table.statisticsFiles().forEach(file -> onFile.accept(file.path()));
    table.partitionStatisticsFiles().forEach(file -> onFile.accept(file.path()));
    Optional.ofNullable(table.properties().get(TableFolders.IMPORT_LEDGER)).ifPresent(onFile);
    return table.snapshots().stream()
        .filter(
            snapshot ->
                snapshot.manifestListLocation() == null
                    || isNew.test(snapshot.manifestListLocation()))
        .map(snapshot -> new Part<>(snapshot, table.specsById()))
        .toList();
  }

  public List<Part<ManifestFile>> manifestsOf(Part<Snapshot> snapshot) {
    List<ManifestFile> manifests = new Manifests(io, snapshot.specs).of(snapshot.value);
    Optional.ofNullable(snapshot.value.manifestListLocation()).ifPresent(onFile);
    return manifests.stream()
        .filter(manifest -> isNew.test(manifest.path()))
        .map(manifest -> new Part<>(manifest, snapshot.specs))
        .toList();
  }

  /** A file that is listed as deleted belongs to the snapshot before, and is left out. */
  public void read(Part<ManifestFile> manifest) {
    List<String> files = new ArrayList<>();
    new Manifests(io, manifest.specs)
        .forEachLiveId(manifest.value, file -> files.add(file.location()));
    onFile.accept(manifest.value.path());
    files.forEach(onFile);
  }

  /** Passes on the files that a snapshot has brought in itself. */
  public void readAdded(TableMetadata table, Snapshot snapshot) {
    for (Part<ManifestFile> manifest : manifestsOf(new Part<>(snapshot, table.specsById()))) {
      if (Objects.equals(manifest.value.snapshotId(), snapshot.snapshotId())) {
        onFile.accept(manifest.value.path());
        if (manifest.value.hasAddedFiles()) {
          new Manifests(io, table.specsById()).addedLocations(manifest.value).forEach(onFile);
        }
      }
    }
  }
}
