package io.moraine.core.table;

import io.moraine.core.revision.Fence;
import io.moraine.core.write.Draft;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.metadata.MetadataJson;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.WarehouseException;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.storage.StorageException;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two branches from giving one field id to two columns, which no merge could repair as the id
 * is in the data files. Each table has one high-water mark across all branches. It is served as
 * {@code last-column-id}, above which clients allocate, and a commit claims its new ids atomically.
 */
public final class FieldIds {
  private static final int FORMAT_VERSION = 1;
  private static final int MAX_TWIN_TRIES = 5;
  private static final Bytes TWINS = Bytes.utf8("served/");
  private static final System.Logger LOG = System.getLogger(FieldIds.class.getName());

  private final VersionStore store;
  private final Fence fence;
  private final MetadataFiles files;

  /** A table's mark as it was read; 0 while no column has been added on any branch. */
  record Mark(UUID table, int value) {
    /** Empty if it is that high already. */
    Optional<RecordUpdate> raisedTo(int higher) {
      return higher <= value
          ? Optional.empty()
          : Optional.of(new RecordUpdate(key(), encode(), new Mark(table, higher).encode()));
    }

    private Bytes key() {
      return new Encoder().raw(Bytes.utf8("field-ids/")).uuid(table).toBytes();
    }

    private @Nullable Bytes encode() {
      return value == 0 ? null : Encoder.versioned(FORMAT_VERSION).number(value).toBytes();
    }
  }

  /**
   * A metadata file that is served in place of another.
   *
   * @param original the hash of the other's location
   * @param removal takes it out of use
   */
  public record Twin(Hash original, String location, RecordUpdate removal) {}

  public FieldIds(VersionStore store, Fence fence, MetadataFiles files) {
    this.fence = fence;
    this.store = store;
    this.files = files;
  }

  Mark markOf(UUID table) {
    Bytes stored = store.record(new Mark(table, 0).key());
    return new Mark(
        table,
        stored == null
            ? 0
            : (int)
                Decoder.versioned(stored, "field id mark", FORMAT_VERSION)
                    .numberUpTo(Integer.MAX_VALUE));
  }

  /** The table with its counter at the mark, and still with its file's location. */
  static TableMetadata raised(TableMetadata table, Mark mark) {
    if (table.lastColumnId() >= mark.value()) {
      return table;
    }
    return TableMetadataParser.fromJson(
        table.metadataFileLocation(),
        MetadataJson.toTree(table).put("last-column-id", mark.value()));
  }

  /**
   * The file to serve to a writer. One whose counter is behind gets a twin under a location of its
   * own, since Iceberg's Java client ignores a refresh that brings the same location.
   */
  MetadataFile<TableMetadata> served(MetadataFile<TableMetadata> file, Mark mark) {
    if (file.metadata().lastColumnId() >= mark.value()) {
      return file;
    }
    Bytes key =
        new Encoder()
            .raw(TWINS)
            .hash(Hash.of(Bytes.utf8(file.location())))
            .fixed(mark.value())
            .toBytes();
    try {
      Bytes stored = store.record(key);
      for (int tries = 0; stored == null && tries < MAX_TWIN_TRIES; tries++) {
        RecordUpdate guard = fence.state().guard();
        String location = files.write(raised(file.metadata(), mark)).location();
        if (!store.updateRecords(
            List.of(
                guard,
                new RecordUpdate(
                    key, null, Encoder.versioned(FORMAT_VERSION).text(location).toBytes())))) {
          files.discard(List.of(location));
        }
        stored = store.record(key);
      }
      return stored == null ? file : files.table(twinLocation(stored));
    } catch (WarehouseException | StorageException | LocationRefusedException e) {
      // Reading must not depend on writing, and the claim still refuses an id that is taken.
      LOG.log(System.Logger.Level.WARNING, "Serving an older last-column-id: " + e.getMessage());
      return file;
    }
  }

  public Stream<Twin> twins() {
    return store
        .records(TWINS)
        .map(
            stored -> {
              Decoder key = new Decoder(stored.key(), "served file's key");
              key.raw(TWINS.length());
              return new Twin(
                  key.hash(),
                  twinLocation(stored.value()),
                  new RecordUpdate(stored.key(), stored.value(), null));
            });
  }

  private static String twinLocation(Bytes stored) {
    return Decoder.versioned(stored, "served file", FORMAT_VERSION).text();
  }

  /**
   * Any counter from the stored one up to the mark may have been served, so a request that asserts
   * one of them is not stale. Whether its new ids are free is for {@link #claim} to say.
   */
  static UpdateTableRequest asServed(UpdateTableRequest request, int storedCounter, Mark mark) {
    List<UpdateRequirement> requirements =
        request.requirements().stream()
            .filter(
                requirement ->
                    !(requirement instanceof UpdateRequirement.AssertLastAssignedFieldId asserted
                        && asserted.lastAssignedFieldId() >= storedCounter
                        && asserted.lastAssignedFieldId() < mark.value()))
            .toList();
    return new UpdateTableRequest(requirements, request.updates());
  }

  /** Refuses new ids that another branch has taken, and takes the others with the commit. */
  static void claim(TableMetadata before, TableMetadata after, Mark mark, Draft draft) {
    if (after.changes().stream().anyMatch(MetadataUpdate.AddSchema.class::isInstance)) {
      claimAdded(before, after, mark, draft);
    }
  }

  /** The same for metadata that does not carry the changes that made it. */
  static void claimAdded(TableMetadata before, TableMetadata after, Mark mark, Draft draft) {
    Set<Integer> added = idsOf(after);
    added.removeAll(idsOf(before));
    if (added.isEmpty()) {
      return;
    }
    if (Collections.min(added) <= mark.value()) {
      throw new CommitFailedException(
          "Requirement failed: last assigned field id changed: the id %d has been given to a column"
              + " on another branch. Load the table again, and repeat the change",
          Collections.min(added));
    }
    draft.updateRecord(
        new RecordUpdate(
            mark.key(), mark.encode(), new Mark(mark.table(), after.lastColumnId()).encode()));
  }

  private static Set<Integer> idsOf(TableMetadata table) {
    return table.schemas().stream()
        .flatMap(schema -> schema.idToName().keySet().stream())
        .collect(Collectors.toCollection(HashSet::new));
  }
}
