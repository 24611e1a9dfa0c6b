package io.moraine.core.table;

import static java.util.Objects.requireNonNullElse;

import io.moraine.core.access.Access;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.table.FolderChoices.Placement;
import io.moraine.core.write.Draft;
import io.moraine.format.metadata.ClientDeletes;
import io.moraine.format.metadata.ClientMetadata;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.metadata.Pointer;
import io.moraine.format.metadata.TableEditor;
import io.moraine.format.storage.Warehouse;
import io.moraine.format.storage.WarehouseException;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Tables and views for clients that read and write metadata files themselves. The catalog never
 * points at a file that such a client wrote, since the client deletes it after a refusal. It checks
 * the file as it would check updates, and writes a corrected copy beside it.
 */
public final class ClientFiles {
  private final Warehouse warehouse;
  private final MetadataFiles files;
  private final FieldIds fieldIds;
  private final LateFiles lateFiles;
  private final ClientMetadata rules;

  public ClientFiles(
      Warehouse warehouse,
      MetadataFiles files,
      FieldIds fieldIds,
      LateFiles lateFiles,
      ClientDeletes clientDeletes) {
    this.warehouse = warehouse;
    this.files = files;
    this.fieldIds = fieldIds;
    this.lateFiles = lateFiles;
    this.rules = new ClientMetadata(clientDeletes);
  }

  /** A file that is gone has no ids. That must not keep its table from being dropped. */
  public Pointer stored(Entry entry) {
    String location = entry.metadataLocation();
    try {
      return entry.kind() == EntryKind.VIEW
          ? Pointer.ofView(files.view(location))
          : Pointer.ofTable(files.table(location));
    } catch (WarehouseException e) {
      if (!e.isMissingFile()) {
        throw e;
      }
      Long snapshot = ((Content.Metadata) entry.content()).snapshotId();
      return new Pointer(
          location,
          requireNonNullElse(snapshot, (long) Pointer.NONE),
          Pointer.NONE,
          Pointer.NONE,
          Pointer.NONE);
    }
  }

  /** The file for a client that may commit next: its field ids start above every branch's. */
  public Pointer served(Entry entry) {
    Pointer stored = stored(entry);
    return entry.kind() == EntryKind.VIEW || stored.schemaId() == Pointer.NONE
        ? stored
        : Pointer.ofTable(
            fieldIds.served(files.table(stored.location()), fieldIds.markOf(entry.id())));
  }

  /** Adds a table or view, and returns its id: the file's UUID, unless that is in use. */
  public UUID create(Access access, Draft draft, EntryKind kind, Name name, Pointer pointer) {
    FolderChoices.requireFreeChoice(access);
    UUID id;
    Content content;
    if (kind == EntryKind.VIEW) {
      ViewMetadata written = readView(pointer);
      id = idFor(draft, kind, written.uuid());
      content = write(draft, ClientMetadata.createdView(written, id), null);
    } else {
      TableMetadata written = readTable(pointer);
      id = idFor(draft, kind, written.uuid());
      TableMetadata table = rules.created(written, id);
      warehouse.checkChosenFolder(table.location());
      lateFiles.checkRegistered(draft.fence(), MetadataFile.servedAs(pointer.location(), table));
      content = Content.Metadata.ofTable(draft.wrote(files.write(table)));
    }
    draft.create(kind, id, name, content);
    return id;
  }

  /** Whether the file for a new table or view shows that some catalog has, or had, it already. */
  public boolean isRegistration(Access access, Draft draft, EntryKind kind, Pointer pointer) {
    FolderChoices.requireFreeChoice(access);
    String uuid;
    boolean hasPast;
    if (kind == EntryKind.VIEW) {
      ViewMetadata view = readView(pointer);
      uuid = view.uuid();
      hasPast = view.history().size() > 1;
    } else {
      TableMetadata table = readTable(pointer);
      uuid = table.uuid();
      hasPast = !table.previousFiles().isEmpty();
    }
    return hasPast
        || Warehouse.looksOwned(pointer.location())
        || TableEditor.parseId(uuid).flatMap(draft::byId).isPresent();
  }

  /** What a table or view is to hold next, under a name; what it holds now, for that pointer. */
  public Content next(Access access, Draft draft, Entry entry, Name name, Pointer pointer) {
    Pointer stored = stored(entry);
    Pointer served = served(entry);
    for (Pointer current : List.of(stored, served)) {
      if (current.location().equals(pointer.location())) {
        requireTrue(pointer, current);
        return entry.content();
      }
    }
    // Iceberg's client may send what it read earlier, which would undo the commits since then.
    if (!name.equals(entry.name())) {
      throw new CatalogException(
              ErrorCode.COMMIT_CONFLICT,
              "Cannot rename %s: its metadata file is no longer %s"
                  .formatted(entry.name(), pointer.location()))
          .withHint("Load it again. To change it as well, make another commit.");
    }
    return entry.kind() == EntryKind.VIEW
        ? nextView(access, draft, entry, pointer)
        : nextTable(access, draft, entry, pointer, List.of(stored.location(), served.location()));
  }

  private Content nextTable(
      Access access, Draft draft, Entry entry, Pointer pointer, List<String> currentFiles) {
    TableMetadata before = files.table(entry.metadataLocation()).metadata();
    requireOwnFile(access, Placement.of(before), pointer);
    TableMetadata after = rules.next(before, readTable(pointer));
    FolderChoices.check(access, warehouse, Placement.of(before), Placement.of(after));
    after = FolderChoices.keepingFolders(before, after);
    if (!after.location().equals(before.location())) {
      warehouse.checkChosenFolder(after.location());
    }
    FieldIds.claimAdded(before, after, fieldIds.markOf(entry.id()), draft);
    List<TableMetadata.MetadataLogEntry> log = after.previousFiles();
    if (!log.isEmpty() && currentFiles.contains(log.get(log.size() - 1).file())) {
      lateFiles.checkAdded(draft.fence(), after, ClientMetadata.additions(before, after));
    } else {
      // It goes on from some other version, whose files may have been collected.
      lateFiles.checkRegistered(draft.fence(), MetadataFile.servedAs(pointer.location(), after));
    }
    return Content.Metadata.ofTable(draft.wrote(files.write(after)));
  }

  private Content nextView(Access access, Draft draft, Entry entry, Pointer pointer) {
    ViewMetadata before = files.view(entry.metadataLocation()).metadata();
    Placement had = new Placement(before.location(), before.properties());
    requireOwnFile(access, had, pointer);
    ViewMetadata after = ClientMetadata.nextView(entry.id(), readView(pointer));
    FolderChoices.check(
        access, warehouse, had, new Placement(after.location(), after.properties()));
    return write(draft, after, entry.metadataLocation());
  }

  private Content write(Draft draft, ViewMetadata view, @Nullable String previous) {
    warehouse.checkChosenFolder(view.location());
    return Content.Metadata.ofView(draft.wrote(files.write(view, previous)));
  }

  /** Before the file is opened, as even an error would tell of another table's. */
  private static void requireOwnFile(Access access, Placement placement, Pointer pointer) {
    if (!placement.folders().owns(pointer.location())) {
      FolderChoices.requireFreeChoice(access);
    }
  }

  private TableMetadata readTable(Pointer pointer) {
    MetadataFile<TableMetadata> file = Relations.registering(pointer.location(), files::readTable);
    requireTrue(pointer, Pointer.ofTable(file));
    return file.metadata();
  }

  private ViewMetadata readView(Pointer pointer) {
    MetadataFile<ViewMetadata> file = Relations.registering(pointer.location(), files::readView);
    requireTrue(pointer, Pointer.ofView(file));
    return file.metadata();
  }

  /** Nessie lets these ids override the file's. Here other clients would not see that. */
  private static void requireTrue(Pointer given, Pointer actual) {
    if (!given.equals(actual)) {
      throw CatalogException.invalid(
              "The snapshot, version, schema, spec and sort order must be the current ones of "
                  + given.location())
          .withHint("To make others current, write a new metadata file.");
    }
  }

  private static UUID idFor(Draft draft, EntryKind kind, @Nullable String own) {
    return TableEditor.parseId(own)
        .filter(id -> draft.isFree(kind, id))
        .orElseGet(UUID::randomUUID);
  }
}
