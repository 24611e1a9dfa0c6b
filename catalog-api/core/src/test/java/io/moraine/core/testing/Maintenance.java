package io.moraine.core.testing;

import io.moraine.core.testing.FileWriters.Partition;
import io.moraine.core.testing.FileWriters.Position;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.SnapshotUtil;

/** Jobs that change a table's files and not its rows. One with nothing to do commits nothing. */
public final class Maintenance {
  private final BaseTable table;
  private final RowReader reader;

  Maintenance(BaseTable table, RowReader reader) {
    this.table = table;
    this.reader = reader;
  }

  /**
   * Rewrites the files that hold a matching row, and those that hold no live row. The result
   * commits them with the sequence number of this moment, whatever is committed in between.
   */
  public Runnable startCompaction(Predicate<Row> where) {
    return plan(
        where, rewrite -> rewrite.dataSequenceNumber(table.currentSnapshot().sequenceNumber()));
  }

  /** Compacts as Spark does without {@code use-starting-sequence-number}. */
  public void compactAtNewSequenceNumber(Predicate<Row> where) {
    plan(where, rewrite -> rewrite).run();
  }

  private Runnable plan(Predicate<Row> where, UnaryOperator<RewriteFiles> numbering) {
    Job job = new Job(table, reader);
    List<StoredRow> rows = job.rowsOfFilesWith(where);
    Set<String> kept = new HashSet<>();
    job.rows(row -> true).forEach(row -> kept.add(row.file().location()));
    rows.forEach(row -> kept.remove(row.file().location()));
    List<DataFile> inputs =
        job.tasks().stream()
            .map(FileScanTask::file)
            .filter(file -> !kept.contains(file.location()))
            .toList();
    if (inputs.isEmpty()) {
      return () -> {};
    }
    RewriteFiles rewrite = numbering.apply(newRewrite());
    inputs.forEach(rewrite::deleteFile);
    FileWriters.filesOf(new FileWriters(table).data(rows)).forEach(rewrite::addFile);
    long start = table.currentSnapshot().sequenceNumber();
    return () -> {
      refuseLossOfEqualityDeletes(inputs, start);
      rewrite.commit();
    };
  }

  /**
   * Iceberg 1.12 drops the delete files that are older than every file that a rewrite leaves alone,
   * even those that its output still needs. That brings rows back on any catalog, without a merge.
   */
  private void refuseLossOfEqualityDeletes(List<DataFile> inputs, long start) {
    table.refresh();
    if (table.currentSnapshot() == null || table.currentSnapshot().sequenceNumber() == start) {
      return;
    }
    Set<String> rewritten = inputs.stream().map(DataFile::location).collect(Collectors.toSet());
    List<FileScanTask> tasks = RowReader.all(table.newScan().planFiles());
    long oldestLeft =
        tasks.stream()
            .map(FileScanTask::file)
            .filter(file -> !rewritten.contains(file.location()))
            .mapToLong(DataFile::dataSequenceNumber)
            .min()
            .orElse(table.operations().current().lastSequenceNumber());
    boolean losesDeletes =
        tasks.stream()
            .flatMap(task -> task.deletes().stream())
            .anyMatch(
                deletes ->
                    deletes.content() == FileContent.EQUALITY_DELETES
                        && deletes.dataSequenceNumber() > start
                        && deletes.dataSequenceNumber() < oldestLeft);
    ValidationException.check(
        !losesDeletes, "The rewrite would drop equality deletes that it needs");
  }

  /** Removes the delete files that apply to no data file. */
  public void dropDanglingDeletes() {
    DeleteFileSet dangling = liveDeletes();
    new Job(table, reader).tasks().forEach(task -> task.deletes().forEach(dangling::remove));
    if (!dangling.isEmpty()) {
      RewriteFiles rewrite = newRewrite();
      dangling.forEach(rewrite::deleteFile);
      rewrite.commit();
    }
  }

  /** Regroups all position deletes, which in format v3 turns them into deletion vectors. */
  public void rewritePositionDeletes(WriteMode mode) {
    List<DeleteFile> old =
        liveDeletes().stream()
            .filter(file -> file.content() == FileContent.POSITION_DELETES)
            .toList();
    if (old.isEmpty()) {
      return;
    }
    Job job = new Job(table, reader);
    RewriteFiles rewrite = newRewrite();
    old.forEach(rewrite::deleteFile);
    for (List<FileScanTask> tasks :
        FileWriters.group(job.tasks(), task -> Partition.of(task.file())).values()) {
      List<Position> positions = new ArrayList<>();
      tasks.forEach(task -> positions.addAll(job.deleted(task.file(), Job.positionDeletes(task))));
      long newest =
          tasks.stream()
              .flatMap(task -> Job.positionDeletes(task).stream())
              .mapToLong(DeleteFile::dataSequenceNumber)
              .max()
              .orElse(0);
      job.write(mode, positions).forEach(file -> rewrite.addFile(file, newest));
    }
    rewrite.commit();
  }

  public void rewriteManifests() {
    if (table.currentSnapshot() != null) {
      table.rewriteManifests().clusterBy(file -> 0).commit();
    }
  }

  /** Removes all snapshots but the newest ancestors of the current one, and deletes no file. */
  public void expireAllBut(int count) {
    TableMetadata base = table.operations().current();
    Set<Long> expired = new HashSet<>();
    base.snapshots().forEach(snapshot -> expired.add(snapshot.snapshotId()));
    SnapshotUtil.currentAncestorIds(table).stream().limit(count).forEach(expired::remove);
    base.refs().values().forEach(ref -> expired.remove(ref.snapshotId()));
    if (!expired.isEmpty()) {
      table
          .operations()
          .commit(base, TableMetadata.buildFrom(base).removeSnapshots(expired).build());
    }
  }

  private RewriteFiles newRewrite() {
    return table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
  }

  private DeleteFileSet liveDeletes() {
    DeleteFileSet files = DeleteFileSet.create();
    if (table.currentSnapshot() != null) {
      for (ManifestFile manifest : table.currentSnapshot().deleteManifests(table.io())) {
        files.addAll(
            RowReader.all(ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())));
      }
    }
    return files;
  }
}
