package io.moraine.core.table;

import io.moraine.core.access.Access;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Origins;
import io.moraine.core.write.Committer;
import io.moraine.core.write.Draft;
import io.moraine.core.write.FileWorkers;
import io.moraine.core.write.Move;
import io.moraine.core.write.WriteContext;
import io.moraine.format.ddl.TableClone;
import io.moraine.format.diff.ChangeMessage;
import io.moraine.format.metadata.ClientDeletes;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.metadata.TableEditor;
import io.moraine.format.storage.Locations;
import io.moraine.format.storage.Warehouse;
import io.moraine.versionstore.graph.Commit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** Iceberg tables on any revision. */
public final class Tables {
  private final Relations relations;
  private final Committer committer;
  private final MetadataFiles files;
  private final FieldIds fieldIds;
  private final LateFiles lateFiles;
  private final ClientDeletes clientDeletes;
  private final TableEditor editor;
  private final TableChanges changes;
  private final Limits limits;

  /** One table's share of a commit. */
  public record Update(Name name, UpdateTableRequest request) {}

  public Tables(
      Relations relations,
      Committer committer,
      Warehouse warehouse,
      MetadataFiles files,
      FileWorkers workers,
      FieldIds fieldIds,
      LateFiles lateFiles,
      ClientDeletes clientDeletes,
      Limits limits) {
    this.relations = relations;
    this.committer = committer;
    this.files = files;
    this.fieldIds = fieldIds;
    this.lateFiles = lateFiles;
    this.clientDeletes = clientDeletes;
    this.editor = new TableEditor(clientDeletes);
    this.changes =
        new TableChanges(relations, warehouse, files, workers, fieldIds, lateFiles, editor);
    this.limits = limits;
  }

  public MetadataFile<TableMetadata> load(Access access, String revision, Name name) {
    return served(
        Relations.loading(relations.require(access, EntryKind.TABLE, revision, name), files::table),
        () -> relations.isWritable(revision, name));
  }

  /** The metadata for a create that the client will commit later. Nothing is stored. */
  public TableMetadata stageCreate(
      WriteContext context, Name name, CreateTableRequest request, UUID id) {
    context.requireWrite(EntryKind.TABLE, name);
    return committer.rehearse(
        context, Move.WRITE, draft -> changes.newTable(context, draft, name, request, id));
  }

  public MetadataFile<TableMetadata> create(
      WriteContext context, Name name, CreateTableRequest request) {
    return commitOne(
        context,
        name,
        draft -> {
          TableMetadata table = changes.newTable(context, draft, name, request, UUID.randomUUID());
          MetadataFile<TableMetadata> file = draft.wrote(files.write(table));
          draft.create(
              EntryKind.TABLE, UUID.fromString(table.uuid()), name, Content.Metadata.ofTable(file));
          draft.describe(ChangeMessage.ofCreate(name.toString(), table));
          return file.location();
        });
  }

  /** Adds a table from an existing metadata file, which is left as it is. */
  public MetadataFile<TableMetadata> register(
      WriteContext context, Name name, RegisterTableRequest request) {
    FolderChoices.requireFreeChoice(context.caller().access());
    return commitOne(
        context,
        name,
        draft -> {
          relations.makeRoom(context, draft, EntryKind.TABLE, name);
          Optional<Entry> replaced =
              draft.find(EntryKind.TABLE, name).filter(entry -> request.overwrite());
          if (replaced.isEmpty()) {
            draft.requireFree(EntryKind.TABLE, name);
          }
          MetadataFile<TableMetadata> file =
              Relations.registering(request.metadataLocation(), files::readTable);
          lateFiles.checkRegistered(draft.fence(), file);
          Optional<UUID> ownId = TableEditor.parseId(file.metadata().uuid());
          boolean isSameTable = replaced.isPresent() && ownId.equals(replaced.map(Entry::id));
          UUID id =
              ownId
                  .filter(own -> isSameTable || draft.isFree(EntryKind.TABLE, own))
                  .orElseGet(UUID::randomUUID);
          TableMetadata adopted = editor.adopt(file.metadata(), id);
          if (!adopted.changes().isEmpty()) {
            file =
                draft.wrote(
                    files.writeInto(Locations.child(allocate(name, id), "metadata"), adopted));
          }
          if (isSameTable) {
            draft.update(replaced.get(), name, Content.Metadata.ofTable(file));
          } else {
            replaced.ifPresent(draft::drop);
            draft.create(EntryKind.TABLE, id, name, Content.Metadata.ofTable(file));
          }
          draft.describe("Register table %s from %s".formatted(name, request.metadataLocation()));
          return file.location();
        });
  }

  /** Adds a table with the files and history that another has at a revision, as a new table. */
  public Commit cloneTable(WriteContext context, Name source, String revision, Name name) {
    context.requireWrite(EntryKind.TABLE, name);
    Lake lake =
        relations.look(context.caller().access(), revision).require(EntryKind.TABLE, source);
    Entry original = lake.requireTableOrView(source);
    if (original.kind() != EntryKind.TABLE) {
      throw CatalogException.invalid(source + " is a view, and only a table can be cloned");
    }
    TableMetadata table = Relations.loading(original, files::table).metadata();
    Function<Draft, UUID> operation =
        draft -> {
          relations.requireRetained(lake);
          relations.makeRoom(context, draft, EntryKind.TABLE, name);
          draft.requireFree(EntryKind.TABLE, name);
          UUID id = UUID.randomUUID();
          TableMetadata clone = editor.adopt(TableClone.of(table, id, allocate(name, id)), id);
          draft.create(
              EntryKind.TABLE, id, name, Content.Metadata.ofTable(draft.wrote(files.write(clone))));
          draft.describe("Clone table %s as %s".formatted(source, name));
          draft.setProperty(Origins.CLONED_FROM, source + "@" + lake.commit().id());
          return id;
        };
    return committer
        .write(context, Relations.locksOf(List.of(name)), operation)
        .commit()
        .orElseThrow();
  }

  public MetadataFile<TableMetadata> commit(WriteContext context, Update update) {
    return commitOne(
        context, update.name(), draft -> changes.apply(context, draft, List.of(update)).get(0));
  }

  /**
   * Commits the catalog's own compaction or expiry, also to a protected branch; empty if that
   * changes nothing.
   *
   * @param plan gets the table as it is, while its other writers wait. It is called again only if
   *     its last request has certainly not landed
   */
  public Optional<Commit> maintain(
      WriteContext context,
      Name name,
      Function<TableMetadata, Optional<UpdateTableRequest>> plan,
      Map<String, String> properties) {
    return committer
        .maintain(
            context,
            Relations.locksOf(List.of(name)),
            draft -> {
              properties.forEach(draft::setProperty);
              return plan.apply(changes.open(draft, name).metadata())
                  .map(
                      request -> changes.apply(context, draft, List.of(new Update(name, request))));
            })
        .commit();
  }

  /** Commits all updates, in order, as one catalog commit, or none of them. */
  public void commitAll(WriteContext context, List<Update> updates) {
    limits.check(
        Limit.TRANSACTION_TABLES, updates.size(), "The number of tables in the transaction");

    committer.commit(
        context,
        Relations.locksOf(updates.stream().map(Update::name).toList()),
        draft -> {
          updates.forEach(update -> context.requireWrite(EntryKind.TABLE, update.name()));
          changes.apply(context, draft, updates);
          return "";
        });
  }

  /** The folder that a new table with this name and id gets. */
  public String allocate(Name name, UUID id) {
    return changes.allocate(name, id);
  }

  private MetadataFile<TableMetadata> commitOne(
      WriteContext context, Name name, Function<Draft, String> operation) {
    // The grant is checked inside, after a repeat has been answered: on a 403 the client would
    // delete the files of a commit that landed.
    String location =
        committer.commit(
            context,
            Relations.locksOf(List.of(name)),
            draft -> {
              context.requireWrite(EntryKind.TABLE, name);
              return operation.apply(draft);
            });
    return Relations.afterCommit(location, stored -> served(files.table(stored), () -> true));
  }

  private MetadataFile<TableMetadata> served(
      MetadataFile<TableMetadata> stored, BooleanSupplier isWritable) {
    FieldIds.Mark mark = fieldIds.markOf(UUID.fromString(stored.metadata().uuid()));
    MetadataFile<TableMetadata> file =
        mark.value() > stored.metadata().lastColumnId() && isWritable.getAsBoolean()
            ? fieldIds.served(stored, mark)
            : stored;
    // A file may date from a time when the server let clients delete.

    TableMetadata safe = clientDeletes.enforce(file.metadata());
    return safe.changes().isEmpty() ? file : MetadataFile.servedAs(file.location(), safe);
  }
}
