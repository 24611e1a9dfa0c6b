package io.moraine.core.table;

import io.moraine.core.access.Access;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Origins;
import io.moraine.core.table.FolderChoices.Placement;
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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
  private final Warehouse warehouse;
  private final MetadataFiles files;
  private final FileWorkers workers;
  private final FieldIds fieldIds;
  private final LateFiles lateFiles;
  private final ClientDeletes clientDeletes;
  private final TableEditor editor;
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
    this.warehouse = warehouse;
    this.files = files;
    this.workers = workers;
    this.fieldIds = fieldIds;
    this.lateFiles = lateFiles;
    this.clientDeletes = clientDeletes;
    this.editor = new TableEditor(clientDeletes);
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
        context, Move.WRITE, draft -> newTable(context, draft, name, request, id));
  }

  public MetadataFile<TableMetadata> create(
      WriteContext context, Name name, CreateTableRequest request) {
    return commitOne(
        context,
        name,
        draft -> {
          TableMetadata table = newTable(context, draft, name, request, UUID.randomUUID());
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
        context, update.name(), draft -> apply(context, draft, List.of(update)).get(0));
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
              return plan.apply(open(draft, name).metadata())
                  .map(request -> apply(context, draft, List.of(new Update(name, request))));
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
          apply(context, draft, updates);
          return "";
        });
  }

  /** Checks every update before it writes any file, and returns each table's metadata location. */
  private List<String> apply(WriteContext context, Draft draft, List<Update> updates) {
    Map<Name, PendingTable> pending = new LinkedHashMap<>();
    Set<UUID> newIds = new HashSet<>();
    for (Update update : updates) {
      PendingTable table = pending.get(update.name());
      if (table == null && TableEditor.isCreate(update.request())) {
        table = PendingTable.created(update.name(), commitCreate(context, draft, update, newIds));
      } else {
        table = table == null ? open(draft, update.name()) : table;
        table = table.with(edit(context, table.metadata(), table.asServed(update.request())));
      }
      pending.put(update.name(), table);
    }
    List<PendingTable> changed = pending.values().stream().filter(PendingTable::isChanged).toList();
    changed.stream()
        .filter(PendingTable::hasNewLocation)
        .forEach(table -> warehouse.checkChosenFolder(table.metadata().location()));
    changed.forEach(table -> table.claimFieldIds(draft));
    changed.forEach(table -> lateFiles.checkAdded(draft.fence(), table.metadata()));
    Iterator<MetadataFile<TableMetadata>> written =
        workers.map(changed, table -> draft.wrote(files.write(table.metadata()))).iterator();
    PendingTable.describeAll(changed, draft);
    List<String> locations = new ArrayList<>();
    for (PendingTable table : pending.values()) {
      locations.add(
          table.isChanged()
              ? table.addTo(draft, written.next())
              : table.metadata().metadataFileLocation());
    }
    return locations;
  }

  private TableMetadata edit(
      WriteContext context, TableMetadata before, UpdateTableRequest request) {
    TableMetadata after = editor.apply(before, request);
    if (!context.caller().access().isAdministrator()) {
      FolderChoices.check(
          context.caller().access(), warehouse, Placement.of(before), Placement.of(after));
    }
    return FolderChoices.keepingFolders(before, after);
  }

  private TableMetadata placed(
      WriteContext context, String allocated, Function<String, TableMetadata> create) {
    TableMetadata table = create.apply(allocated);
    FolderChoices.check(
        context.caller().access(),
        warehouse,
        new Placement(allocated, Map.of()),
        Placement.of(table));
    return table;
  }

  private PendingTable open(Draft draft, Name name) {
    Entry entry = Relations.requireWritable(draft, EntryKind.TABLE, name);
    return PendingTable.existing(
        entry, files.table(entry.metadataLocation()).metadata(), fieldIds.markOf(entry.id()));
  }

  private TableMetadata newTable(
      WriteContext context, Draft draft, Name name, CreateTableRequest request, UUID id) {
    relations.makeRoom(context, draft, EntryKind.TABLE, name);
    draft.requireFree(EntryKind.TABLE, name);
    TableMetadata table =
        placed(context, allocate(name, id), folder -> editor.create(request, id, folder));
    warehouse.checkChosenFolder(table.location());
    return table;
  }

  private TableMetadata commitCreate(
      WriteContext context, Draft draft, Update update, Set<UUID> newIds) {
    Name name = update.name();
    relations.makeRoom(context, draft, EntryKind.TABLE, name);
    if (draft.find(EntryKind.TABLE, name).isPresent()) {
      throw new CatalogException(
          ErrorCode.COMMIT_CONFLICT, "Requirement failed: table already exists: " + name);
    }
    draft.requireFree(EntryKind.TABLE, name);
    UUID id =
        TableEditor.requestedId(update.request())
            .filter(own -> draft.isFree(EntryKind.TABLE, own) && newIds.add(own))
            .orElseGet(UUID::randomUUID);
    return placed(
        context, allocate(name, id), folder -> editor.create(update.request(), id, folder));
  }

  /** The folder that a new table with this name and id gets. */
  public String allocate(Name name, UUID id) {
    return warehouse.allocate(name.parent().parts(), name.last(), id);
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
