package io.moraine.format.metadata;

import static java.util.Objects.requireNonNullElse;

import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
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
          return adopt(builder.build(), id);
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
          request.updates().forEach(update -> lastAdded.apply(update, builder));
          TableMetadata updated = builder.build();
          if (!base.uuid().equals(updated.uuid())) {
            throw new InvalidMetadataException("A table's UUID cannot change");
          }
          return updated.changes().size() == base.changes().size() ? base : checked(updated);
        });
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
    return clientDeletes.enforce(table);
  }

  private static <U extends MetadataUpdate> Stream<U> updates(
      UpdateTableRequest request, Class<U> type) {
    return request.updates().stream().filter(type::isInstance).map(type::cast);
  }
}
