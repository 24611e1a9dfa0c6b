package io.moraine.format.compact;

import io.moraine.format.merge.SnapshotSummaries;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.WarehouseException;
import io.moraine.format.write.NewFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.MoraineInternals;
import org.apache.iceberg.MoraineInternals.SnapshotHeader;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotIdGeneratorUtil;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.OutputFile;

/**
 * The manifests that put new files in the place of old ones, and a snapshot around them. Iceberg's
 * own rewrite is not used: it drops equality deletes that came meanwhile and are still needed.
 */
final class Replacement {
  private final Start start;
  private final Entries entries;
  private final NewFiles names;
  private final ManifestPlan plan;
  private final Reviewer.Review review;
  private final long snapshotId = SnapshotIdGeneratorUtil.generateSnapshotID();
  private final Set<String> leaving = new HashSet<>();
  private final SnapshotSummary.Builder counts = SnapshotSummary.builder();
  private final List<ManifestFile> written = new ArrayList<>();

  Replacement(
      Start start, Entries entries, NewFiles names, ManifestPlan plan, Reviewer.Review review) {
    this.start = start;
    this.entries = entries;
    this.names = names;
    this.plan = plan;
    this.review = review;
    review.accepted().forEach(group -> group.inputs.forEach(file -> leaving.add(file.location())));
  }

  void writeManifests(TableMetadata table, Runnable tick) {
    int version = table.formatVersion();
    for (ManifestPlan.Bundle bundle : plan.bundles()) {
      PartitionSpec spec = table.spec(bundle.kind().specId());
      if (bundle.kind().content() == ManifestContent.DATA) {
        write(
            table,
            bundle,
            DataFile.class,
            out -> ManifestFiles.write(version, spec, out, snapshotId),
            tick);
      } else {
        write(
            table,
            bundle,
            DeleteFile.class,
            out -> ManifestFiles.writeDeleteManifest(version, spec, out, snapshotId),
            tick);
      }
    }
  }

  /** Whether the manifests serve a later state as they are, as they do after a fast append. */
  boolean serves(Reviewer.Review later, List<ManifestFile> manifests) {
    return later.accepted().equals(review.accepted())
        && later.dangling().equals(review.dangling())
        && plan.fits(manifests);
  }

  List<ManifestFile> manifestsOver(List<ManifestFile> current) {
    return Stream.concat(written.stream(), plan.keptOf(current).stream()).toList();
  }

  /** Writes the manifest list of a snapshot that follows the table's current one. */
  Snapshot writeSnapshot(TableMetadata table, List<ManifestFile> manifests) {
    int version = table.formatVersion();
    Snapshot parent = table.currentSnapshot();
    // Iceberg stamps the metadata by the system's clock, and rejects a log that runs backwards.
    long timeMillis =
        table.snapshotLog().stream()
            .mapToLong(HistoryEntry::timestampMillis)
            .reduce(System.currentTimeMillis(), Math::max);
    SnapshotHeader header =
        new SnapshotHeader(
            snapshotId,
            parent.snapshotId(),
            table.nextSequenceNumber(),
            version >= 3 ? table.nextRowId() : null,
            timeMillis,
            table.currentSchemaId());
    Map<String, String> summary = new TreeMap<>(counts.build());
    summary.put("engine-name", "moraine");
    SnapshotSummaries.addTotals(summary, parent);
    OutputFile list = newFile(table, "snap-" + snapshotId + "-1-" + UUID.randomUUID() + ".avro");
    try {
      return MoraineInternals.writeSnapshot(
          version, header, DataOperations.REPLACE, summary, manifests, list);
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("write", list.location(), e);
    }
  }

  private <F extends ContentFile<F>> void write(
      TableMetadata table,
      ManifestPlan.Bundle bundle,
      Class<F> type,
      Function<OutputFile, ManifestWriter<F>> opener,
      Runnable tick) {
    PartitionSpec spec = table.spec(bundle.kind().specId());
    try (RollingManifests<F> manifests =
        new RollingManifests<>(
            spec,
            () -> newFile(table, UUID.randomUUID() + "-m0.avro"),
            opener,
            plan.targetBytes(),
            entries.capacity())) {
      for (DataFile file : bundle.added()) {
        manifests.add(type.cast(file), start.sequenceNumber());
        counts.addedFile(spec, file);
      }
      for (ManifestFile source : bundle.sources()) {
        tick.run();
        entries.forEach(
            source,
            table,
            entry -> {
              if (isLeaving(entry.file())) {
                manifests.remove(type.cast(entry.file()));
                counts.deletedFile(spec, entry.file());
              } else {
                manifests.keep(type.cast(entry.file()), entry.snapshotId());
              }
            });
      }
      written.addAll(manifests.finish());
    }
  }

  private boolean isLeaving(ContentFile<?> file) {
    if (file.content() == FileContent.DATA) {
      return leaving.contains(file.location());
    }
    Integer number = start.deletes().numberOf(file);
    return number != null && review.dangling().contains(number.intValue());
  }

  private OutputFile newFile(TableMetadata table, String name) {
    return names.at(Locations.child(MetadataFiles.folderOf(table), name));
  }
}
