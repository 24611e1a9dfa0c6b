package io.moraine.core.table;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.table.FolderChoices.Placement;
import io.moraine.core.table.Tables.Update;
import io.moraine.core.write.Draft;
import io.moraine.core.write.FileWorkers;
import io.moraine.core.write.WriteContext;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.metadata.TableEditor;
import io.moraine.format.storage.Warehouse;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;

/** Turns engines' requests into tables' metadata, and that into a draft. */
final class TableChanges {
  private final Relations relations;
  private final Warehouse warehouse;
  private final MetadataFiles files;
  private final FileWorkers workers;
  private final FieldIds fieldIds;
  private final LateFiles lateFiles;
  private final TableEditor editor;

  TableChanges(
      Relations relations,
      Warehouse warehouse,
      MetadataFiles files,
      FileWorkers workers,
      FieldIds fieldIds,
      LateFiles lateFiles,
      TableEditor editor) {
    this.relations = relations;
    this.warehouse = warehouse;
    this.files = files;
    this.workers = workers;
    this.fieldIds = fieldIds;
    this.lateFiles = lateFiles;
    this.editor = editor;
  }

  /** Checks every update before it writes any file, and returns each table's metadata location. */
  List<String> apply(WriteContext context, Draft draft, List<Update> updates) {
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

  PendingTable open(Draft draft, Name name) {
    Entry entry = Relations.requireWritable(draft, EntryKind.TABLE, name);
    return PendingTable.existing(
        entry, files.table(entry.metadataLocation()).metadata(), fieldIds.markOf(entry.id()));
  }

  TableMetadata newTable(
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

  String allocate(Name name, UUID id) {
    return warehouse.allocate(name.parent().parts(), name.last(), id);
  }
}
