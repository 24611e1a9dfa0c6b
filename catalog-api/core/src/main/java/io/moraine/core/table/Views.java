package io.moraine.core.table;

import io.moraine.core.access.Access;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.table.FolderChoices.Placement;
import io.moraine.core.write.Committer;
import io.moraine.core.write.Draft;
import io.moraine.core.write.WriteContext;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.metadata.TableEditor;
import io.moraine.format.metadata.ViewEditor;
import io.moraine.format.storage.Warehouse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Iceberg views on any revision. */
public final class Views {
  private final Relations relations;
  private final Committer committer;
  private final Warehouse warehouse;
  private final MetadataFiles files;
  private final LateFiles lateFiles;

  public Views(
      Relations relations,
      Committer committer,
      Warehouse warehouse,
      MetadataFiles files,
      LateFiles lateFiles) {
    this.lateFiles = lateFiles;
    this.relations = relations;
    this.committer = committer;
    this.warehouse = warehouse;
    this.files = files;
  }

  public MetadataFile<ViewMetadata> load(Access access, String revision, Name name) {
    return Relations.loading(
        relations.require(access, EntryKind.VIEW, revision, name), files::view);
  }

  public MetadataFile<ViewMetadata> create(
      WriteContext context, Name name, CreateViewRequest request) {
    return commitOne(
        context,
        name,
        draft -> {
          checkNew(draft, name);
          UUID id = UUID.randomUUID();
          String allocated = warehouse.allocate(name.parent().parts(), name.last(), id);
          ViewMetadata view = ViewEditor.create(request, id, allocated);
          FolderChoices.check(
              context.caller().access(),
              warehouse,
              new Placement(allocated, Map.of()),
              foldersOf(view));
          MetadataFile<ViewMetadata> file = write(draft, view, null);
          draft.create(EntryKind.VIEW, id, name, Content.Metadata.ofView(file));
          draft.describe("Create view " + name);
          return file;
        });
  }

  public MetadataFile<ViewMetadata> register(WriteContext context, Name name, String location) {
    FolderChoices.requireFreeChoice(context.caller().access());
    return commitOne(
        context,
        name,
        draft -> {
          checkNew(draft, name);
          MetadataFile<ViewMetadata> file = Relations.registering(location, files::readView);
          lateFiles.checkRegistered(draft.fence(), location);
          Optional<UUID> ownId =
              TableEditor.parseId(file.metadata().uuid())
                  .filter(own -> draft.isFree(EntryKind.VIEW, own));
          UUID id = ownId.orElseGet(UUID::randomUUID);
          if (ownId.isEmpty()) {
            file = write(draft, ViewEditor.withId(file.metadata(), id), location);
          }
          draft.create(EntryKind.VIEW, id, name, Content.Metadata.ofView(file));
          draft.describe("Register view %s from %s".formatted(name, location));
          return file;
        });
  }

  public MetadataFile<ViewMetadata> commit(
      WriteContext context, Name name, UpdateTableRequest request) {
    return commitOne(
        context,
        name,
        draft -> {
          Entry entry = Relations.requireWritable(draft, EntryKind.VIEW, name);
          MetadataFile<ViewMetadata> base = files.view(entry.metadataLocation());
          ViewMetadata updated = ViewEditor.apply(base.metadata(), request);
          if (updated.changes().isEmpty()) {
            return base;
          }
          FolderChoices.check(
              context.caller().access(), warehouse, foldersOf(base.metadata()), foldersOf(updated));
          MetadataFile<ViewMetadata> file = write(draft, updated, base.location());
          draft.update(entry, name, Content.Metadata.ofView(file));
          boolean isReplaced = updated.currentVersionId() != base.metadata().currentVersionId();
          draft.describe((isReplaced ? "Replace view " : "Update the metadata of view ") + name);
          return file;
        });
  }

  private static Placement foldersOf(ViewMetadata view) {
    return new Placement(view.location(), view.properties());
  }

  private void checkNew(Draft draft, Name name) {
    relations.checkNewName(draft, EntryKind.VIEW, name);
    draft.requireFree(EntryKind.VIEW, name);
  }

  private MetadataFile<ViewMetadata> write(
      Draft draft, ViewMetadata view, @Nullable String previous) {
    warehouse.checkChosenFolder(view.location());
    return draft.wrote(files.write(view, previous));
  }

  private MetadataFile<ViewMetadata> commitOne(
      WriteContext context, Name name, Function<Draft, MetadataFile<ViewMetadata>> operation) {
    context.requireWrite(EntryKind.VIEW, name);
    String location =
        committer.commit(
            context, Relations.locksOf(List.of(name)), operation.andThen(MetadataFile::location));
    return Relations.afterCommit(location, files::view);
  }
}
