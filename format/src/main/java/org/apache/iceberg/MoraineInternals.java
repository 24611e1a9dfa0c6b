package org.apache.iceberg;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/**
 * The few package-private parts of Iceberg that a replay and a compaction need. Its public
 * operations choose sequence numbers and drop delete files by themselves, and the alternative to
 * this class would be a second implementation of the manifest formats.
 */
@NullMarked
public final class MoraineInternals {
  private MoraineInternals() {}

  /** What a new snapshot is known by. Without row lineage the first row id is null. */
  public record SnapshotHeader(
      long id,
      @Nullable Long parentId,
      long sequenceNumber,
      @Nullable Long firstRowId,
      long timeMillis,
      int schemaId) {}

  /** Writes a snapshot's manifest list, and returns the snapshot. */
  public static Snapshot writeSnapshot(
      int formatVersion,
      SnapshotHeader header,
      String operation,
      Map<String, String> summary,
      List<ManifestFile> manifests,
      OutputFile list)
      throws IOException {
    Long firstRowId = header.firstRowId();
    ManifestListWriter writer =
        ManifestLists.write(
            formatVersion,
            list,
            PlaintextEncryptionManager.instance(),
            header.id(),
            header.parentId(),
            header.sequenceNumber(),
            firstRowId);
    try (writer) {
      writer.addAll(manifests);
    }
    Long addedRows = firstRowId == null ? null : writer.nextRowId() - firstRowId;
    return new BaseSnapshot(
        header.sequenceNumber(),
        header.id(),
        header.parentId(),
        header.timeMillis(),
        operation,
        summary,
        header.schemaId(),
        list.location(),
        firstRowId,
        addedRows,
        null);
  }

  /** Copies a manifest's live entries with their numbers, and marks some of them as deleted. */
  public static <F extends ContentFile<F>> ManifestFile copyEntries(
      ManifestReader<F> reader, ManifestWriter<F> writer, Predicate<ContentFile<?>> isRemoved)
      throws IOException {
    try (reader;
        writer;
        CloseableIterable<ManifestEntry<F>> entries = reader.liveEntries()) {
      for (ManifestEntry<F> entry : entries) {
        if (isRemoved.test(entry.file())) {
          writer.delete(entry);
        } else {
          writer.existing(entry);
        }
      }
    }
    return writer.toManifestFile();
  }

  /** Passes on each live file of a manifest, with the id of the snapshot that added it. */
  public static <F extends ContentFile<F>> void forEachLiveEntry(
      ManifestReader<F> reader, ObjLongConsumer<ContentFile<?>> action) throws IOException {
    try (reader;
        CloseableIterable<ManifestEntry<F>> entries = reader.liveEntries()) {
      for (ManifestEntry<F> entry : entries) {
        action.accept(entry.file().copy(), entry.snapshotId());
      }
    }
  }

  /** Up to {@code count} files that a manifest lists as added. It reads no further than those. */
  public static <F extends ContentFile<F>> List<ContentFile<?>> addedFiles(
      ManifestReader<F> reader, int count) throws IOException {
    List<ContentFile<?>> files = new ArrayList<>();
    try (reader;
        CloseableIterator<ManifestEntry<F>> entries = reader.entries().iterator()) {
      while (files.size() < count && entries.hasNext()) {
        ManifestEntry<F> entry = entries.next();
        if (entry.status() == ManifestEntry.Status.ADDED) {
          files.add(entry.file().copy());
        }
      }
    }
    return files;
  }

  /** The same spec under another id. */
  public static PartitionSpec withId(PartitionSpec spec, int id) {
    UnboundPartitionSpec.Builder copy = UnboundPartitionSpec.builder().withSpecId(id);
    for (PartitionField field : spec.fields()) {
      copy.addField(field.transform().toString(), field.sourceId(), field.fieldId(), field.name());
    }
    return copy.build().bindUnchecked(spec.schema());
  }

  /** The spec for another schema, which may lack its source columns. */
  public static PartitionSpec rebind(PartitionSpec spec, Schema schema) {
    return spec.toUnbound().bindUnchecked(schema);
  }
}
