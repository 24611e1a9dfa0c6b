package io.moraine.format.metadata;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;

/**
 * Turns metadata that a client wrote whole into the catalog's own, under the rules that {@link
 * TableEditor} keeps for updates. It does no I/O.
 */
public final class ClientMetadata {
  /**
   * What Iceberg's Nessie client notes for itself on each load, and writes back. The commit id
   * differs on any two branches, so every merge would conflict on it.
   */
  private static final List<String> CLIENT_NOTES =
      List.of("nessie.commit.id", "nessie.gc.no-warning");

  private final ClientDeletes clientDeletes;
  private final TableEditor editor;

  public ClientMetadata(ClientDeletes clientDeletes) {
    this.clientDeletes = clientDeletes;
    editor = new TableEditor(clientDeletes);
  }

  public TableMetadata created(TableMetadata written, UUID id) {
    return adopt(written, MetadataJson.toTree(written), id);
  }

  /** The version that follows another. A replace may have been built on an older one. */
  public TableMetadata next(TableMetadata before, TableMetadata written) {
    requireSameId(before.uuid(), written.uuid());
    if (written.formatVersion() < before.formatVersion()) {
      throw new InvalidMetadataException("A table's format version cannot be lowered");
    }
    // Too late to correct: the client deletes by its own copy as soon as the commit has landed.
    if (clientDeletes == ClientDeletes.REFUSED
        && written.propertyAsBoolean(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, false)) {
      throw new InvalidMetadataException(
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED
              + "=true is refused: the client would delete metadata files that other branches and"
              + " earlier commits still need");
    }
    requireSameMeanings(before, written);
    requireFreshNumbers(before, written);
    TableEditor.checkSnapshots(
        written, new UpdateTableRequest(List.of(), additions(before, written)));
    written.snapshots().stream()
        .filter(
            snapshot ->
                snapshot.schemaId() != null
                    && before.schemasById().containsKey(snapshot.schemaId()))
        .forEach(snapshot -> TableEditor.checkSchemaExists(written, snapshot));
    ObjectNode json =
        MetadataJson.toTree(written)
            .put("last-column-id", Math.max(before.lastColumnId(), written.lastColumnId()))
            .put(
                "last-sequence-number",
                Math.max(before.lastSequenceNumber(), written.lastSequenceNumber()))
            .put("next-row-id", Math.max(before.nextRowId(), written.nextRowId()));
    // Format v1 wants partition field ids without gaps, so there the counter must match the specs.
    if (written.formatVersion() > 1) {
      json.put(
          "last-partition-id",
          Math.max(before.lastAssignedPartitionId(), written.lastAssignedPartitionId()));
    }
    return ImportedNames.keep(before, adopt(written, json, UUID.fromString(before.uuid())));
  }

  public static ViewMetadata createdView(ViewMetadata written, UUID id) {
    ObjectNode json = JsonUtil.parse(ViewMetadataParser.toJson(written), ObjectNode.class::cast);
    return ViewMetadataParser.fromJson(withoutNotes(json).put("view-uuid", id.toString()));
  }

  public static ViewMetadata nextView(UUID id, ViewMetadata written) {
    requireSameId(id.toString(), written.uuid());
    return createdView(written, id);
  }

  /** The snapshots and statistics that one version has and the one before lacks. */
  public static List<MetadataUpdate> additions(TableMetadata before, TableMetadata after) {
    return Stream.<Stream<MetadataUpdate>>of(
            addedSnapshots(before, after).map(MetadataUpdate.AddSnapshot::new),
            after.statisticsFiles().stream()
                .filter(file -> !before.statisticsFiles().contains(file))
                .map(MetadataUpdate.SetStatistics::new),
            after.partitionStatisticsFiles().stream()
                .filter(file -> !before.partitionStatisticsFiles().contains(file))
                .map(MetadataUpdate.SetPartitionStatistics::new))
        .flatMap(Function.identity())
        .toList();
  }

  private static Stream<Snapshot> addedSnapshots(TableMetadata before, TableMetadata after) {
    return after.snapshots().stream()
        .filter(snapshot -> before.snapshot(snapshot.snapshotId()) == null);
  }

  private TableMetadata adopt(TableMetadata written, ObjectNode json, UUID id) {
    clientDeletes.checkRequested(written.properties());
    if (written.schemas().stream()
        .anyMatch(schema -> schema.highestFieldId() > written.lastColumnId())) {
      throw new InvalidMetadataException("A schema has a field id above last-column-id");
    }
    return editor.adopt(
        InvalidMetadataException.blamingInput(
            () -> TableMetadataParser.fromJson(withoutNotes(json))),
        id);
  }

  private static ObjectNode withoutNotes(ObjectNode json) {
    if (json.get("properties") instanceof ObjectNode properties) {
      properties.remove(CLIENT_NOTES);
    }
    return json;
  }

  private static void requireSameId(String id, String written) {
    if (!TableEditor.parseId(written).equals(Optional.of(UUID.fromString(id)))) {
      throw new InvalidMetadataException(
          "The metadata file has the UUID %s, not %s. To put something else under a name, delete it and put new content"
              .formatted(written, id));
    }
  }

  /** Data files and merges rely on it that an id never comes to stand for something else. */
  private static void requireSameMeanings(TableMetadata before, TableMetadata written) {
    for (Schema schema : written.schemas()) {
      Schema known = before.schemasById().get(schema.schemaId());
      if (known != null && !known.sameSchema(schema)) {
        throw new CommitFailedException(
            "Requirement failed: another commit has added a different schema %d",
            schema.schemaId());
      }
    }
    for (PartitionSpec spec : written.specs()) {
      PartitionSpec known = before.spec(spec.specId());
      if (known != null && !known.fields().equals(spec.fields())) {
        throw new CommitFailedException(
            "Requirement failed: another commit has added a different partition spec %d",
            spec.specId());
      }
    }
    for (Snapshot snapshot : written.snapshots()) {
      Snapshot known = before.snapshot(snapshot.snapshotId());
      if (known != null && !isSame(known, snapshot)) {
        throw new InvalidMetadataException(
            "The table has another snapshot with the id " + snapshot.snapshotId());
      }
    }
  }

  /** Iceberg's own comparison covers only the parent, sequence number, time and schema. */
  private static boolean isSame(Snapshot one, Snapshot other) {
    return one.equals(other)
        && Objects.equals(one.manifestListLocation(), other.manifestListLocation())
        && Objects.equals(one.operation(), other.operation())
        && Objects.equals(one.firstRowId(), other.firstRowId());
  }

  /**
   * A number that is taken shows a file that was built on an older version, whatever commit the
   * client names. It would drop the snapshots since then, or put new rows under older deletes. As
   * with updates, a replace may share the last sequence number, as it cannot be retried.
   */
  private static void requireFreshNumbers(TableMetadata before, TableMetadata written) {
    for (Snapshot added : addedSnapshots(before, written).toList()) {
      long lowest = before.lastSequenceNumber() + (added.parentId() == null ? 0 : 1);
      if (before.formatVersion() > 1 && added.sequenceNumber() < lowest) {
        throw new CommitFailedException(
            "Requirement failed: snapshot %d has a sequence number that is not above the last, %d",
            added.snapshotId(), before.lastSequenceNumber());
      }
      Long first = added.firstRowId();
      Long rows = added.addedRows();
      if (first == null || rows == null) {
        if (before.formatVersion() > 2) {
          throw new InvalidMetadataException("From format version 3 on, a snapshot needs row ids");
        }
      } else if (first < before.nextRowId()) {
        throw new CommitFailedException(
            "Requirement failed: snapshot %d has row ids below the next free one, %d",
            added.snapshotId(), before.nextRowId());
      } else if (first + rows > written.nextRowId()) {
        throw new InvalidMetadataException("A snapshot has row ids beyond next-row-id");
      }
    }
  }
}
