package io.moraine.format.folder;

import static java.util.Objects.requireNonNull;

import io.moraine.format.ddl.DraftTable;
import io.moraine.format.folder.ImportRequest.Flag;
import io.moraine.format.rows.DataException;
import io.moraine.format.storage.TableFolders;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** One try to bring a table, as it stood when it was loaded, up to the source. */
final class Attempt {
  private final SourceTable source;
  private final ImportRequest request;
  private final Footers footers;
  private final ImportTarget target;
  private final TableMetadata start;
  private final Ledger ledger;
  private final @Nullable ZoneId zone;
  private final Partitions partitions;
  private final FileChanges changes;
  private final List<Fault> faults;
  private final List<String> warnings;
  private final Map<SourceFile, DataFile> added = new LinkedHashMap<>();

  Attempt(SourceTable source, ImportRequest request, Footers footers, ImportTarget target) {
    this.source = source;
    this.request = request;
    this.footers = footers;
    this.target = target;
    start = target.start();
    ledger = target.ledgerFor(source);
    zone = zoneOf(request, ledger);
    partitions = new Partitions(ledger.partitionColumns(), zone);
    faults = new ArrayList<>(source.faults());
    warnings = new ArrayList<>(source.warnings());
    changes = new FileChanges(source, ledger, target.draft(start).table(), footers, request);
  }

  private static @Nullable ZoneId zoneOf(ImportRequest request, Ledger ledger) {
    ZoneId given = request.zone();
    if (ledger.zone() == null) {
      return given;
    }
    ZoneId earlier = ZoneId.of(ledger.zone());
    if (given != null && !given.normalized().equals(earlier.normalized())) {
      throw new DataException(
          "The table's partitions were imported in the time zone " + earlier,
          "Leave --timezone out.");
    }
    return earlier;
  }

  /** Throws Iceberg's {@code CommitFailedException} if another writer came first. */
  ImportResult run(FolderImport.Progress progress) {
    checkNewDeletes();
    footers.fetch(changes.added);
    List<SourceFile> files = new ArrayList<>();
    Column root = columns(files);
    List<Column> partitionColumns = partitions.columnsIn(root);
    partitions.checkZone(partitionColumns, files);
    String folder = source.folder().location();
    var draft =
        target.draft(
            target.isNew()
                ? Definitions.ofNewTable(start, root, partitionColumns, folder)
                : Definitions.of(start, root, folder));
    describe(files, root, draft);
    if (!faults.isEmpty() && !request.has(Flag.SKIP_UNREADABLE)) {
      throw unreadable();
    }
    warn(root);
    boolean hasChanges =
        target.isNew()
            || !added.isEmpty()
            || !changes.removed.isEmpty()
            || !changes.redeleted.isEmpty()
            || !changes.forgotten.isEmpty()
            || !draft.current().schema().sameSchema(start.schema())
            || !declared().equals(ledger.columns());
    Long snapshotId = null;
    if (hasChanges && !request.has(Flag.DRY_RUN)) {
      progress.committing();
      snapshotId = commit(draft).snapshotId();
    }
    return new ImportResult(
        target.isNew(),
        hasChanges,
        snapshotId,
        start.schema(),
        draft.current().schema(),
        partitionColumns.stream().map(Column::name).toList(),
        counts(),
        faults,
        warnings);
  }

  /** The table's columns after the import. Collects the new files that fit them and have rows. */
  private Column columns(List<SourceFile> fitting) {
    Column known = TableColumns.of(start);
    var ids = new FieldIds(known, start.lastColumnId());
    SourceTable.Log log = source.log();
    if (log != null) {
      known = new DeclaredColumns(ledger.columns()).apply(known, log.columns());
      try {
        ids.check(known);
      } catch (DataException e) {
        throw new DataException(
            "The table cannot take the source's columns: " + e.getMessage(),
            FolderImport.START_OVER);
      }
    }
    var fit = new FileFit(source);
    Set<Column> absorbed = Collections.newSetFromMap(new IdentityHashMap<>());
    for (SourceFile file : changes.added) {
      try {
        StoredFile stored = footers.of(file);
        if (!absorbed.contains(stored.columns())) {
          Column wider = fit.absorb(known, stored.columns());
          ids.check(wider);
          known = wider;
          absorbed.add(stored.columns());
        }
        if (stored.rows() > 0) {
          fitting.add(file);
        }
      } catch (DataException e) {
        faults.add(new Fault(file.key(), e.getMessage()));
      }
    }
    if (known.children().isEmpty()) {
      throw faults.isEmpty() ? new DataException("The source has no columns") : unreadable();
    } else if (log == null) {
      known = partitions.addTo(known, changes.added, request.partitionTypes(), warnings);
    }
    return ids.assign(known);
  }

  private void describe(List<SourceFile> files, Column root, DraftTable draft) {
    if (!files.isEmpty()) {
      var spec = Partitions.specIn(draft.current(), partitions.columnsIn(root));
      var maker = new DataFileMaker(source, root, partitions, draft.table(), spec);
      for (SourceFile file : files) {
        noting(
            faults,
            file,
            checked -> {
              DataFile data = maker.make(checked, footers.of(checked));
              positions(checked, data);
              added.put(checked, data);
            });
      }
    }
  }

  /** These cannot be skipped: an update's old rows would stay beside its new ones. */
  private void checkNewDeletes() {
    List<Fault> broken = new ArrayList<>();
    for (FileChanges.Redeleted change : changes.redeleted) {
      noting(broken, change.file(), file -> positions(file, change.task().file()));
    }
    if (!broken.isEmpty()) {
      throw new RefusedFilesException(
          "Cannot tell which rows the source has deleted from files that the table has",
          broken,
          "Skipping these could repeat rows. Repair the source, and import again.");
    }
  }

  private static void noting(List<Fault> found, SourceFile file, Consumer<SourceFile> work) {
    try {
      work.accept(file);
    } catch (DataException e) {
      found.add(new Fault(file.key(), e.getMessage()));
    }
  }

  /** Read once to check them and again to write them, so that all need not fit into memory. */
  private static long[] positions(SourceFile file, DataFile data) {
    SourceFile.Deleted deleted = file.deleted();
    if (deleted == null) {
      return new long[0];
    }
    long[] positions;
    try {
      positions = deleted.positions().get();
    } catch (RuntimeException e) {
      throw new DataException("its deletion vector cannot be read: " + Footers.reasonOf(e));
    }
    if (positions.length != deleted.count()
        || (positions.length > 0 && positions[positions.length - 1] >= data.recordCount())) {
      throw new DataException("its deletion vector does not fit it");
    }
    return positions;
  }

  private RefusedFilesException unreadable() {
    return new RefusedFilesException(
        "%s in %s cannot be imported"
            .formatted(
                faults.size() == 1 ? "A file" : faults.size() + " files",
                source.folder().location()),
        faults,
        source.log() == null
            ? "--skip-unreadable imports any others. `moraine load` copies rows, and converts more"
                + " types."
            : "--skip-unreadable imports any others, and leaves these files' rows out.");
  }

  private void warn(Column root) {
    if (target.isNew() && Definitions.hasNanoseconds(root)) {
      warnings.add(
          "Timestamps in nanoseconds make this a table of format version 3, and not every engine"
              + " reads them");
    }
    if (added.keySet().stream().anyMatch(file -> footers.of(file).hasUnprovenTimes())) {
      warnings.add(
          "Some files have INT96 timestamps in Spark 2's calendar. Any before 1900 are read as"
              + " other times");
    }
    if (source.log() == null && !changes.removed.isEmpty()) {
      warnings.add("Files are gone from the folder, so earlier commits can no longer read them");
    }
  }

  private Map<String, Ledger.Declared> declared() {
    SourceTable.Log log = source.log();
    return log == null ? Map.of() : DeclaredColumns.record(log.columns());
  }

  private Snapshot commit(DraftTable draft) {
    Table table = draft.table();
    var snapshot = new ImportSnapshot();
    var writer = new DeleteFileWriter(table);
    Map<String, Ledger.Entry> entries = new TreeMap<>(ledger.files());
    added.forEach(
        (file, data) -> {
          snapshot.added.add(data);
          String deletes = writeDeletes(file, data, writer, snapshot);
          entries.put(file.key(), Ledger.Entry.of(file, footers.of(file).digest(), deletes));
        });
    for (FileChanges.Redeleted change : changes.redeleted) {
      String key = change.file().key();
      snapshot.removedDeletes.addAll(change.task().deletes());
      String deletes = writeDeletes(change.file(), change.task().file(), writer, snapshot);
      entries.put(key, Ledger.Entry.of(change.file(), changes.entryOf(key).digest(), deletes));
    }
    changes.removed.forEach(
        (key, task) -> {
          snapshot.removed.add(task.file());
          snapshot.removedDeletes.addAll(task.deletes());
          entries.remove(key);
        });
    changes.forgotten.forEach(key -> entries.put(key, changes.entryOf(key).asForgotten()));
    snapshot.addTo(table, source);
    String location = draft.metadataFileLocation("import-" + UUID.randomUUID() + ".json.gz");
    ledger
        .with(zone == null ? null : zone.getId(), declared(), entries)
        .write(draft.io(), location);
    TableMetadata done =
        TableMetadata.buildFrom(draft.current())
            .setProperties(Map.of(TableFolders.IMPORT_LEDGER, location))
            .build();
    target.commit(done);
    return requireNonNull(done.currentSnapshot());
  }

  private static @Nullable String writeDeletes(
      SourceFile file, DataFile data, DeleteFileWriter writer, ImportSnapshot snapshot) {
    if (file.deletedCount() == 0) {
      return null;
    }
    DeleteFile deletes = writer.write(data, positions(file, data));
    snapshot.addedDeletes.add(deletes);
    return deletes.location();
  }

  private ImportResult.Counts counts() {
    long bytes = 0;
    long rowsAdded = 0;
    long rowsRemoved = 0;
    for (var file : added.entrySet()) {
      bytes += file.getKey().bytes();
      rowsAdded += file.getValue().recordCount() - file.getKey().deletedCount();
    }
    for (var file : changes.removed.entrySet()) {
      rowsRemoved +=
          file.getValue().file().recordCount() - changes.entryOf(file.getKey()).deletedCount();
    }
    for (FileChanges.Redeleted change : changes.redeleted) {
      long more =
          change.file().deletedCount() - changes.entryOf(change.file().key()).deletedCount();
      rowsRemoved += Math.max(0, more);
      rowsAdded += Math.max(0, -more);
    }
    return new ImportResult.Counts(
        added.size(), bytes, rowsAdded, changes.removed.size(), rowsRemoved);
  }
}
