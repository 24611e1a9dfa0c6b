package io.moraine.format.merge;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.diff.FileId;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.MoraineInternals;
import org.apache.iceberg.MoraineInternals.SnapshotHeader;
import org.apache.iceberg.MoraineManifestEntries;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotIdGeneratorUtil;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/**
 * Writes snapshots on top of the target's. Every added file gets an entry in a new manifest:
 * entries inherit their sequence number, and incremental readers pick them by snapshot id.
 */
final class SnapshotWriter {
  private final TableMetadata table;
  private final FileIO io;
  private final Consumer<String> onWrite;
  private final String folder;
  private final long timeMillis;
  private @Nullable Snapshot current;
  private long lastSequenceNumber;
  private long nextRowId;

  /** The table's counters must be above both sides'. */
  SnapshotWriter(TableMetadata table, FileIO io, Consumer<String> onWrite, long timeMillis) {
    this.table = table;
    this.io = io;
    this.onWrite = onWrite;
    this.timeMillis = timeMillis;
    folder = MetadataFiles.folderOf(table);
    current = table.currentSnapshot();
    lastSequenceNumber = table.lastSequenceNumber();
    nextRowId = table.nextRowId();
  }

  @Nullable Snapshot current() {
    return current;
  }

  /** Throws a {@link Refusal}, before writing anything, if the merged table cannot hold an edit. */
  void check(SnapshotEdit edit) {
    edit.added().forEach(addition -> specOf(addition.file()));
    edit.removed().forEach(found -> specOf(found.file()));
  }

  Snapshot write(LiveFiles live, SnapshotEdit edit, String operation, Map<String, String> summary) {
    int version = table.formatVersion();
    SnapshotHeader header =
        new SnapshotHeader(
            SnapshotIdGeneratorUtil.generateSnapshotID(),
            current == null ? null : current.snapshotId(),
            version == 1 ? 0 : lastSequenceNumber + 1,
            version >= 3 ? nextRowId : null,
            timeMillis,
            table.currentSchemaId());
    List<ManifestFile> manifests = new ArrayList<>();
    edit.added().stream()
        .collect(
            Collectors.groupingBy(
                addition ->
                    List.of(specOf(addition.file()).specId(), addition.file().is(FileContent.DATA)),
                LinkedHashMap::new,
                Collectors.toList()))
        .values()
        .forEach(
            group ->
                manifests.add(
                    writing(
                        UUID.randomUUID() + "-m0.avro",
                        out -> writeAdded(group, header.id(), out))));
    Map<ManifestFile, Set<FileId>> removed =
        edit.removed().stream()
            .collect(
                Collectors.groupingBy(
                    LiveFiles.Found::manifest,
                    Collectors.mapping(found -> found.file().id(), Collectors.toSet())));
    for (ManifestFile manifest : live.manifests()) {
      Set<FileId> ids = removed.get(manifest);
      manifests.add(
          ids == null
              ? manifest
              : writing(
                  UUID.randomUUID() + "-m1.avro", out -> rewrite(manifest, ids, header.id(), out)));
    }
    Snapshot snapshot =
        writing(
            "snap-%d-1-%s.avro".formatted(header.id(), UUID.randomUUID()),
            out ->
                MoraineInternals.writeSnapshot(
                    version, header, operation, summary, manifests, out));
    current = snapshot;
    lastSequenceNumber = header.sequenceNumber();
    nextRowId += requireNonNullElse(snapshot.addedRows(), 0L);
    return snapshot;
  }

  private ManifestFile writeAdded(
      List<SnapshotEdit.Addition> group, long snapshotId, OutputFile out) throws IOException {
    PartitionSpec spec = specOf(group.get(0).file());
    if (group.get(0).file().is(FileContent.DATA)) {
      return addAll(
          ManifestFiles.write(table.formatVersion(), spec, out, snapshotId),
          group,
          addition ->
              DataFiles.builder(numberedAs(addition, spec))
                  .copy((DataFile) addition.file().file())
                  .withSortOrder(sortOrderOf(addition))
                  .withFirstRowId(addition.firstRowId())
                  .build());
    }
    return addAll(
        ManifestFiles.writeDeleteManifest(table.formatVersion(), spec, out, snapshotId),
        group,
        addition -> {
          DeleteFile deletes = (DeleteFile) addition.file().file();
          if (deletes.content() == FileContent.POSITION_DELETES) {
            return deletes;
          }
          int[] fieldIds =
              deletes.equalityFieldIds().stream().mapToInt(Integer::intValue).toArray();
          return FileMetadata.deleteFileBuilder(numberedAs(addition, spec))
              .copy(deletes)
              .ofEqualityDeletes(fieldIds)
              .withSortOrder(sortOrderOf(addition))
              .build();
        });
  }

  /** Iceberg copies a file only under its own spec id. What is stored is the manifest's. */
  private static PartitionSpec numberedAs(SnapshotEdit.Addition addition, PartitionSpec spec) {
    int id = addition.file().file().specId();
    return id == spec.specId() ? spec : MoraineInternals.withId(spec, id);
  }

  private static <F extends ContentFile<F>> ManifestFile addAll(
      ManifestWriter<F> writer,
      List<SnapshotEdit.Addition> additions,
      Function<SnapshotEdit.Addition, F> translate)
      throws IOException {
    try (writer) {
      for (SnapshotEdit.Addition addition : additions) {
        Long number = addition.sequenceNumber();
        if (number == null) {
          writer.add(translate.apply(addition));
        } else {
          writer.add(translate.apply(addition), number);
        }
      }
    }
    return writer.toManifestFile();
  }

  private ManifestFile rewrite(
      ManifestFile manifest, Set<FileId> removed, long snapshotId, OutputFile out)
      throws IOException {
    PartitionSpec spec = table.spec(manifest.partitionSpecId());
    Predicate<ContentFile<?>> isRemoved = file -> removed.contains(FileId.of(file));
    return manifest.content() == ManifestContent.DATA
        ? MoraineManifestEntries.copyEntries(
            ManifestFiles.read(manifest, io, table.specsById()),
            ManifestFiles.write(table.formatVersion(), spec, out, snapshotId),
            isRemoved)
        : MoraineManifestEntries.copyEntries(
            ManifestFiles.readDeleteManifest(manifest, io, table.specsById()),
            ManifestFiles.writeDeleteManifest(table.formatVersion(), spec, out, snapshotId),
            isRemoved);
  }

  private PartitionSpec specOf(TrackedFile file) {
    return table.specs().stream()
        .filter(
            spec ->
                LayoutMerge.contentOf(spec).equals(file.partition().spec())
                    && LayoutMerge.hasSources(spec, table.schema()))
        .findFirst()
        .orElseThrow(
            () ->
                new Refusal(
                    Rule.PARTITIONING,
                    "The file %s is partitioned by a column or spec that has been dropped"
                        .formatted(file.path())));
  }

  /** Claiming no order is always true, so that is the answer for one that is unknown here. */
  private SortOrder sortOrderOf(SnapshotEdit.Addition addition) {
    SortOrder own =
        addition
            .home()
            .sortOrdersById()
            .get(requireNonNullElse(addition.file().file().sortOrderId(), 0));
    return table.sortOrders().stream()
        .filter(order -> own != null && order.sameOrder(own))
        .findFirst()
        .orElse(SortOrder.unsorted());
  }

  private <T> T writing(String name, FileWriting<T> writing) {
    String location = Locations.child(folder, name);
    OutputFile out = io.newOutputFile(location);
    onWrite.accept(location);
    try {
      return writing.to(out);
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("write", location, e);
    }
  }

  private interface FileWriting<T> {
    T to(OutputFile out) throws IOException;
  }
}
