package io.moraine.format.metadata;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/**
 * Turns clients' requests into table metadata, without I/O. A stale request is a {@link
 * CommitFailedException}, and a wrong one an {@link InvalidMetadataException}.
 */
public final class TableEditor {
  private static final int DEFAULT_FORMAT_VERSION = 2;
  private static final int MAX_FORMAT_VERSION = 3;
  private static final long NO_SNAPSHOT = -1;

  private final ClientDeletes clientDeletes;

  public TableEditor(ClientDeletes clientDeletes) {
    this.clientDeletes = clientDeletes;
  }

  /** Whether a commit request is the second half of a staged create. */
  public static boolean isCreate(UpdateTableRequest request) {
    return request.requirements().stream()
        .anyMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance);
  }

  public TableMetadata create(CreateTableRequest request, UUID id, String defaultLocation) {
    return InvalidMetadataException.blamingInput(
        () -> {
          clientDeletes.checkRequested(request.properties());
          TableMetadata table =
              TableMetadata.newTableMetadata(
                  request.schema(),
                  requireNonNullElse(request.spec(), PartitionSpec.unpartitioned()),
                  requireNonNullElse(request.writeOrder(), SortOrder.unsorted()),
                  requireNonNullElse(request.location(), defaultLocation),
                  request.properties());
          return adopt(table, id);
        });
  }

  /** The table that a staged create commits. */
  public TableMetadata create(UpdateTableRequest request, UUID id, String defaultLocation) {
    return InvalidMetadataException.blamingInput(
        () -> {
          if (!request.requirements().stream()
              .allMatch(UpdateRequirement.AssertTableDoesNotExist.class::isInstance)) {
            throw new InvalidMetadataException(
                "assert-create cannot stand beside other requirements");
          }
          int formatVersion =
              updates(request, MetadataUpdate.UpgradeFormatVersion.class)
                  .findFirst()
                  .map(MetadataUpdate.UpgradeFormatVersion::formatVersion)
                  .orElse(DEFAULT_FORMAT_VERSION);
          checkUpdates(request);
          TableMetadata.Builder builder =
              TableMetadata.buildFromEmpty(formatVersion).setLocation(defaultLocation);
          request.updates().forEach(update -> update.applyTo(builder));
          TableMetadata table = builder.build();
          checkSnapshots(table, request);
          return adopt(table, id);
        });
  }

  /** The UUID that a staged create was given. */
  public static Optional<UUID> requestedId(UpdateTableRequest request) {
    return updates(request, MetadataUpdate.AssignUUID.class)
        .findFirst()
        .flatMap(update -> parseId(update.uuid()));
  }

  public static Optional<UUID> parseId(@Nullable String text) {
    try {
      return Optional.ofNullable(text).map(UUID::fromString);
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** Metadata from elsewhere with this UUID and safe properties; the same object if it has both. */
  public TableMetadata adopt(TableMetadata table, UUID id) {
    return InvalidMetadataException.blamingInput(
        () -> checked(TableMetadata.buildFrom(table).assignUUID(id.toString()).build()));
  }

  /** Checks the requirements and applies the updates; returns the base if nothing changes. */
  public TableMetadata apply(TableMetadata base, UpdateTableRequest request) {
    return InvalidMetadataException.blamingInput(
        () -> {
          request.requirements().forEach(requirement -> requirement.validate(base));
          checkUpdates(request);
          checkSequenceNumbers(base, request);
          TableMetadata.Builder builder = TableMetadata.buildFrom(base);
          LastAdded lastAdded = new LastAdded(base);
          withoutMissingRemovals(base, request).forEach(update -> lastAdded.apply(update, builder));
          TableMetadata updated = ImportedNames.keep(base, builder.build());
          if (!base.uuid().equals(updated.uuid())) {
            throw new InvalidMetadataException("A table's UUID cannot change");
          }
          checkSnapshots(updated, request);
          return updated.changes().size() == base.changes().size() ? base : checked(updated);
        });
  }

  /** Iceberg's builder fails when told to remove more snapshots than there are, as in a race. */
  private static List<MetadataUpdate> withoutMissingRemovals(
      TableMetadata base, UpdateTableRequest request) {
    if (updates(request, MetadataUpdate.RemoveSnapshots.class).findAny().isEmpty()) {
      return request.updates();
    }
    Set<Long> present =
        base.snapshots().stream()
            .map(Snapshot::snapshotId)
            .collect(Collectors.toCollection(HashSet::new));
    List<MetadataUpdate> updates = new ArrayList<>();
    for (MetadataUpdate update : request.updates()) {
      if (update instanceof MetadataUpdate.AddSnapshot add) {
        present.add(add.snapshot().snapshotId());
      }
      if (update instanceof MetadataUpdate.RemoveSnapshots remove) {
        Set<Long> ids = new HashSet<>(remove.snapshotIds());
        ids.retainAll(present);
        present.removeAll(ids);
        updates.add(new MetadataUpdate.RemoveSnapshots(ids));
      } else {
        updates.add(update);
      }
    }
    return updates;
  }

  /** Refuses snapshots that Iceberg's builder accepts, but that no engine could read. */
  static void checkSnapshots(TableMetadata updated, UpdateTableRequest request) {
    updates(request, MetadataUpdate.AddSnapshot.class)
        .map(MetadataUpdate.AddSnapshot::snapshot)
        .forEach(
            added -> {
              if (updated.formatVersion() > 1 && added.manifestListLocation() == null) {
                throw new InvalidMetadataException(
                    "From format version 2 on, a snapshot needs a manifest list");
              }
              if (added.snapshotId() == NO_SNAPSHOT) {
                throw new InvalidMetadataException("The id -1 means that there is no snapshot");
              }
              checkSchemaExists(updated, added);
            });
    updates(request, MetadataUpdate.RemoveSchemas.class)
        .forEach(
            remove ->
                updated.snapshots().stream()
                    .filter(
                        snapshot ->
                            snapshot.schemaId() != null
                                && remove.schemaIds().contains(snapshot.schemaId()))
                    .forEach(snapshot -> checkSchemaExists(updated, snapshot)));
  }

  static void checkSchemaExists(TableMetadata table, Snapshot snapshot) {
    if (snapshot.schemaId() != null && !table.schemasById().containsKey(snapshot.schemaId())) {
      throw new InvalidMetadataException(
          "Snapshot %d needs schema %d, which the table would not have"
              .formatted(snapshot.snapshotId(), snapshot.schemaId()));
    }
  }

  private void checkUpdates(UpdateTableRequest request) {
    updates(request, MetadataUpdate.SetProperties.class)
        .forEach(update -> clientDeletes.checkRequested(update.updated()));
  }

  /**
   * Iceberg lets a snapshot without a parent take any sequence number, because a replace cannot be
   * retried with a new one. That is safe only while the counter does not fall, and needed only for
   * a replace, which asserts no ref.
   */
  private static void checkSequenceNumbers(TableMetadata base, UpdateTableRequest request) {
    boolean assertsRef =
        request.requirements().stream()
            .anyMatch(UpdateRequirement.AssertRefSnapshotID.class::isInstance);
    long lowest = base.lastSequenceNumber() + (assertsRef ? 1 : 0);
    boolean isStale =
        base.formatVersion() > 1
            && updates(request, MetadataUpdate.AddSnapshot.class)
                .anyMatch(add -> add.snapshot().sequenceNumber() < lowest);
    if (isStale) {
      throw new CommitFailedException(
          "Validation failed, please retry: Cannot add snapshot with a sequence number that is not"
              + " above the last sequence number %s",
          base.lastSequenceNumber());
    }
  }

  private TableMetadata checked(TableMetadata table) {
    if (table.formatVersion() < 1 || table.formatVersion() > MAX_FORMAT_VERSION) {
      throw new InvalidMetadataException(
          "Format version %d is not supported: use 1, 2 or 3".formatted(table.formatVersion()));
    }
    List<PartitionField> fields = table.spec().fields();
    if (fields.stream().map(PartitionField::fieldId).distinct().count() < fields.size()) {
      throw new InvalidMetadataException(
          "The partition spec gives one id to two fields, so nothing could be written to the"
              + " table");
    }
    return clientDeletes.enforce(table);
  }

  private static <U extends MetadataUpdate> Stream<U> updates(
      UpdateTableRequest request, Class<U> type) {
    return request.updates().stream().filter(type::isInstance).map(type::cast);
  }
}
