package org.apache.iceberg;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.encryption.PlaintextEncryptionManager;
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
