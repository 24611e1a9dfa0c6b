package io.moraine.format.folder;

import static java.util.Objects.requireNonNull;

import io.moraine.format.rows.DataException;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;

/**
 * What has happened to the source's files since the last import. The table follows the source only
 * in files that it has left as they were: the rows of any other may be in its own files by now, or
 * deleted.
 */
final class FileChanges {
  /** A file that the table has, and that the source has deleted other rows from. */
  record Redeleted(SourceFile file, FileScanTask task) {}

  final List<SourceFile> added = new ArrayList<>();
  final List<Redeleted> redeleted = new ArrayList<>();

  /** By key. */
  final Map<String, FileScanTask> removed = new TreeMap<>();

  final List<String> forgotten = new ArrayList<>();

  private final SourceTable source;
  private final Ledger ledger;
  private final List<Fault> overwritten = new ArrayList<>();
  private final List<Fault> diverged = new ArrayList<>();

  /** Throws {@link RefusedFilesException} if the table cannot follow. */
  FileChanges(
      SourceTable source, Ledger ledger, Table table, Footers footers, ImportRequest request) {
    this.source = source;
    this.ledger = ledger;
    Map<String, Ledger.Entry> gone = new TreeMap<>(ledger.files());
    source.faults().forEach(fault -> gone.remove(fault.key()));
    List<SourceFile> touched = new ArrayList<>();
    List<SourceFile> deletedFrom = new ArrayList<>();
    for (SourceFile file : source.files()) {
      Ledger.Entry entry = gone.remove(file.key());
      if (entry == null) {
        added.add(file);
        continue;
      }
      if (entry.bytes() != file.bytes() || !entry.partition().equals(file.partition())) {
        overwritten.add(new Fault(file.key(), "it has changed since it was imported"));
      } else if (entry.modifiedMillis() != file.modifiedMillis()) {
        touched.add(file);
      }
      if (!Objects.equals(entry.deletedId(), file.deletedId())) {
        deletedFrom.add(file);
      }
    }
    refuseOverwritten(touched, footers);
    gone.values().removeIf(Ledger.Entry::forgotten);
    if (!added.isEmpty() || !gone.isEmpty() || !deletedFrom.isEmpty()) {
      follow(liveFiles(table), List.copyOf(gone.keySet()), deletedFrom, request);
    }
  }

  /** A copy or a restore changes a file's time, and not its footer. */
  private void refuseOverwritten(List<SourceFile> touched, Footers footers) {
    footers.fetch(touched);
    for (SourceFile file : touched) {
      try {
        if (!footers.of(file).digest().equals(entryOf(file.key()).digest())) {
          overwritten.add(new Fault(file.key(), "it has changed since it was imported"));
        }
      } catch (DataException e) {
        overwritten.add(new Fault(file.key(), e.getMessage()));
      }
    }
    if (!overwritten.isEmpty()) {
      throw new RefusedFilesException(
          "Files that the table reads were overwritten in " + source.folder().location(),
          overwritten,
          "Iceberg's files must never change. Put the old content back, or give each file a new"
              + " name, and import again.");
    }
  }

  private void follow(
      Map<String, FileScanTask> live,
      List<String> gone,
      List<SourceFile> deletedFrom,
      ImportRequest request) {
    // Such as after an engine's own rollback, or its procedure for adding files.
    added.stream()
        .filter(file -> live.containsKey(file.key()))
        .forEach(file -> diverged.add(new Fault(file.key(), "the table has it from elsewhere")));
    for (String key : gone) {
      FileScanTask task = live.get(key);
      if (task != null && isUntouched(key, task)) {
        removed.put(key, task);
      } else if (task == null && request.has(ImportRequest.Flag.FORGET_MISSING)) {
        forgotten.add(key);
      } else {
        diverged.add(
            new Fault(key, "the source has removed it, and " + whatTheTableDid(task == null)));
      }
    }
    for (SourceFile file : deletedFrom) {
      FileScanTask task = live.get(file.key());
      if (task != null && isUntouched(file.key(), task)) {
        redeleted.add(new Redeleted(file, task));
      } else {
        diverged.add(
            new Fault(
                file.key(),
                "the source has deleted from it, and " + whatTheTableDid(task == null)));
      }
    }
    if (!diverged.isEmpty()) {
      throw new RefusedFilesException(
          "The source and the table have both changed the same files",
          diverged,
          "Following the source could repeat rows, or bring deleted ones back. "
              + (source.log() == null
                  ? "If no new file holds a rewritten file's rows, --forget-missing keeps the"
                      + " table's. Otherwise import under another name."
                  : "Revert the table's change, or import under another name."));
    }
  }

  private static String whatTheTableDid(boolean isOut) {
    return isOut ? "the table has rewritten or deleted it" : "the table has deleted rows from it";
  }

  private boolean isUntouched(String key, FileScanTask task) {
    String own = entryOf(key).deleteFile();
    return task.deletes().stream()
        .map(deletes -> deletes.location())
        .toList()
        .equals(own == null ? List.of() : List.of(own));
  }

  Ledger.Entry entryOf(String key) {
    return requireNonNull(ledger.files().get(key));
  }

  /** Those in the source's folder, by key. */
  private Map<String, FileScanTask> liveFiles(Table table) {
    String prefix = source.folder().locationOf("");
    Map<String, FileScanTask> live = new HashMap<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      for (FileScanTask task : tasks) {
        String location = task.file().location();
        if (location.startsWith(prefix)) {
          live.put(location.substring(prefix.length()), task);
        }
      }
    } catch (IOException e) {
      throw new WarehouseException("read", table.location(), e);
    }
    return live;
  }
}
