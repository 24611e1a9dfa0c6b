package io.moraine.core.table;

import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.write.Draft;
import io.moraine.core.write.FileWorkers;
import io.moraine.format.metadata.ClientDeletes;
import io.moraine.format.metadata.MetadataFile;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.metadata.TableEditor;
import io.moraine.format.transfer.Relocation;
import io.moraine.format.transfer.Relocation.Placement;
import io.moraine.versionstore.commit.RecordUpdate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Writes the metadata that imported tables and views get in the warehouse. */
final class ImportedMetadata {
  private final ImportSource source;
  private final Tables tables;
  private final MetadataFiles files;
  private final FileWorkers workers;
  private final FieldIds fieldIds;
  private final LateFiles lateFiles;

  /** Unlike a table that a client creates, an imported one never lets clients delete. */
  private final TableEditor editor = new TableEditor(ClientDeletes.REFUSED);

  /**
   * One step's new metadata.
   *
   * @param raisedMark the update of a table's field-id mark, if it needs one
   */
  private record Written(UUID id, Content content, Optional<RecordUpdate> raisedMark) {}

  ImportedMetadata(
      ImportSource source,
      Tables tables,
      MetadataFiles files,
      FileWorkers workers,
      FieldIds fieldIds,
      LateFiles lateFiles) {
    this.source = source;
    this.tables = tables;
    this.files = files;
    this.workers = workers;
    this.fieldIds = fieldIds;
    this.lateFiles = lateFiles;
  }

  /** Returns the content of each entry that takes the source's metadata, by its id. */
  Map<UUID, Content> write(Draft draft, ImportPlan plan, ImportOptions options) {
    List<ImportPlan.Step> steps =
        plan.steps().stream().filter(ImportPlan.Step::takesMetadata).toList();
    List<Written> all =
        workers.map(
            steps,
            step ->
                step.item().kind() == EntryKind.VIEW
                    ? writeView(draft, step, options)
                    : writeTable(draft, step, options));
    Map<UUID, Content> contents = new HashMap<>();
    for (Written written : all) {
      contents.put(written.id(), written.content());
      written.raisedMark().ifPresent(draft::updateRecord);
    }
    return contents;
  }

  private Written writeView(Draft draft, ImportPlan.Step step, ImportOptions options) {
    Entry before = step.outcome().before();
    String previous = before == null ? null : before.metadataLocation();
    String folder = previous == null ? null : files.view(previous).metadata().location();
    ViewMetadata view =
        Relocation.imported(source.view(step.item()).metadata(), place(step, options, folder));
    Content content = Content.Metadata.ofView(draft.wrote(files.write(view, previous)));
    return new Written(step.id(), content, Optional.empty());
  }

  private Written writeTable(Draft draft, ImportPlan.Step step, ImportOptions options) {
    ImportItem item = step.item();
    Entry before = step.outcome().before();
    MetadataFile<TableMetadata> file = source.table(item);
    TableMetadata replaced =
        before == null ? null : files.table(before.metadataLocation()).metadata();
    Placement placement = place(step, options, replaced == null ? null : replaced.location());
    TableMetadata table =
        editor.adopt(
            Relocation.imported(
                file.metadata(), placement, item.folders(), item.lostSnapshots(), replaced),
            step.id());
    lateFiles.checkRegistered(draft.fence(), file);
    Content content = Content.Metadata.ofTable(draft.wrote(files.write(table)));
    // The source has given out its ids already. A merge refuses one that means two columns.
    return new Written(
        step.id(),
        content,
        replaced == null || table.lastColumnId() == replaced.lastColumnId()
            ? Optional.empty()
            : fieldIds.markOf(step.id()).raisedTo(table.lastColumnId()));
  }

  /** An entry keeps its folder, unless that is the source's because the entry was registered. */
  private Placement place(ImportPlan.Step step, ImportOptions options, @Nullable String folder) {
    return new Placement(
        step.id(),
        folder != null && source.isInWarehouse(folder)
            ? folder
            : tables.allocate(step.outcome().name(), step.id()),
        options.source(),
        step.item().name().toString());
  }
}
