package io.moraine.format.folder;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;

/** The files that an import adds and removes. */
final class ImportSnapshot {
  final List<DataFile> added = new ArrayList<>();
  final List<DataFile> removed = new ArrayList<>();
  final List<DeleteFile> addedDeletes = new ArrayList<>();
  final List<DeleteFile> removedDeletes = new ArrayList<>();

  /**
   * Adds a snapshot even if no file changes. The commit then asserts the table's last one, so that
   * of two imports at once only one lands.
   */
  void addTo(Table draft, SourceTable source) {
    SnapshotUpdate<?> update = update(draft);
    update.set("engine-name", "moraine");
    update.set("moraine.import.source", source.folder().location());
    SourceTable.Log log = source.log();
    if (log != null) {
      update.set("moraine.import.version", Long.toString(log.version()));
    }
    update.commit();
  }

  private SnapshotUpdate<?> update(Table draft) {
    if (!addedDeletes.isEmpty() || !removedDeletes.isEmpty()) {
      RowDelta delta = draft.newRowDelta();
      if (draft.currentSnapshot() != null) {
        delta.validateFromSnapshot(draft.currentSnapshot().snapshotId());
      }
      added.forEach(delta::addRows);
      removed.forEach(delta::removeRows);
      addedDeletes.forEach(delta::addDeletes);
      removedDeletes.forEach(delta::removeDeletes);
      return delta;
    } else if (!removed.isEmpty()) {
      OverwriteFiles overwrite = draft.newOverwrite();
      added.forEach(overwrite::addFile);
      removed.forEach(overwrite::deleteFile);
      return overwrite;
    }
    AppendFiles append = draft.newAppend();
    added.forEach(append::appendFile);
    return append;
  }
}
