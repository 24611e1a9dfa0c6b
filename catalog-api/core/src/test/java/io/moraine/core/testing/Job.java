package io.moraine.core.testing;

import io.moraine.core.testing.FileWriters.Partition;
import io.moraine.core.testing.FileWriters.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.util.ContentFileUtil;

/** An engine's job: it plans one scan of a table, and writes changes to the rows that it saw. */
final class Job {
  private final Table table;
  private final RowReader reader;
  private final FileWriters writers;
  private final List<FileScanTask> tasks;

  Job(Table table, RowReader reader) {
    this.table = table;
    this.reader = reader;
    this.writers = new FileWriters(table);
    this.tasks = RowReader.plan(table.newScan());
  }

  List<FileScanTask> tasks() {
    return tasks;
  }

  List<StoredRow> rows(Predicate<Row> where) {
    return reader.read(table, table.schema(), tasks).stream()
        .filter(row -> where.test(row.row()))
        .toList();
  }

  /** All rows of the files that hold a match. */
  List<StoredRow> rowsOfFilesWith(Predicate<Row> where) {
    Set<String> files =
        rows(where).stream().map(row -> row.file().location()).collect(Collectors.toSet());
    return rows(row -> true).stream().filter(row -> files.contains(row.file().location())).toList();
  }

  /**
   * Replaces each matching row by what {@code change} makes of it; commits nothing if none does.
   */
  void change(
      Table target,
      WriteMode mode,
      Predicate<Row> where,
      Function<Row, Optional<Row>> change,
      List<Row> inserts) {
    List<StoredRow> matches = rows(where);
    if (matches.isEmpty() && inserts.isEmpty()) {
      return;
    }
    List<StoredRow> added = new ArrayList<>();
    matches.forEach(old -> change.apply(old.row()).map(old::updatedTo).ifPresent(added::add));
    inserts.stream().map(StoredRow::fresh).forEach(added::add);
    if (mode == WriteMode.COPY_ON_WRITE) {
      rowsOfFilesWith(where).stream().filter(row -> !where.test(row.row())).forEach(added::add);
      OverwriteFiles overwrite = target.newOverwrite();
      FileWriters.filesOf(matches).forEach(overwrite::deleteFile);
      FileWriters.filesOf(writers.data(added)).forEach(overwrite::addFile);
      overwrite.commit();
    } else {
      RowDelta delta = newDelta(target);
      FileWriters.filesOf(writers.data(added)).forEach(delta::addRows);
      deletePositions(delta, mode, matches);
      delta.commit();
    }
  }

  private RowDelta newDelta(Table target) {
    RowDelta delta = target.newRowDelta();
    return table.currentSnapshot() == null
        ? delta
        : delta.validateFromSnapshot(table.currentSnapshot().snapshotId());
  }

  private void deletePositions(RowDelta delta, WriteMode mode, List<StoredRow> rows) {
    List<Position> positions = new ArrayList<>();
    rows.forEach(row -> positions.add(new Position(row.file(), row.position())));
    Set<String> files = rows.stream().map(row -> row.file().location()).collect(Collectors.toSet());
    if (usesVectors() || mode == WriteMode.MERGE_ON_READ) {
      for (FileScanTask task : tasks) {
        if (files.contains(task.file().location())) {
          // A vector hides all position deletes of its file, so it must hold them all.
          List<DeleteFile> earlier =
              positionDeletes(task).stream()
                  .filter(file -> usesVectors() || ContentFileUtil.isFileScoped(file))
                  .toList();
          positions.addAll(deleted(task.file(), earlier));
          earlier.stream().filter(ContentFileUtil::isFileScoped).forEach(delta::removeDeletes);
        }
      }
    }
    write(mode, positions).forEach(delta::addDeletes);
  }

  List<DeleteFile> write(WriteMode mode, List<Position> positions) {
    if (usesVectors()) {
      return writers.vectors(positions);
    }
    Function<Position, Object> scope =
        at ->
            mode == WriteMode.POSITIONS_BY_PARTITION
                ? Partition.of(at.file())
                : at.file().location();
    return FileWriters.group(positions, scope).values().stream().map(writers::positions).toList();
  }

  static List<DeleteFile> positionDeletes(FileScanTask task) {
    return task.deletes().stream()
        .filter(file -> file.content() == FileContent.POSITION_DELETES)
        .toList();
  }

  List<Position> deleted(DataFile file, List<DeleteFile> deletes) {
    List<Position> positions = new ArrayList<>();
    if (!deletes.isEmpty()) {
      new BaseDeleteLoader(table.io()::newInputFile)
          .loadPositionDeletes(deletes, file.location())
          .forEach(index -> positions.add(new Position(file, index)));
    }
    return positions;
  }

  /**
   * Deletes by id and part, then inserts. Of two inserts of one key the later stays, as in Flink.
   */
  void upsert(List<Row> deletes, List<Row> inserts) {
    RowDelta delta = newDelta(table);
    // An equality delete reaches only the files of its own spec.
    Set<Integer> specs = new TreeSet<>(Set.of(table.spec().specId()));
    tasks.forEach(task -> specs.add(task.file().specId()));
    for (int spec : specs) {
      FileWriters.group(deletes, row -> writers.partitionOf(row, table.specs().get(spec)))
          .forEach(
              (partition, rows) ->
                  delta.addDeletes(writers.equalities(partition, rows, List.of("id", "part"))));
    }
    List<StoredRow> written = writers.data(inserts.stream().map(StoredRow::fresh).toList());
    FileWriters.filesOf(written).forEach(delta::addRows);
    deletePositions(
        delta,
        WriteMode.POSITIONS_BY_FILE,
        FileWriters.group(written, row -> List.of(row.row().id(), row.row().part()))
            .values()
            .stream()
            .flatMap(versions -> versions.stream().limit(versions.size() - 1L))
            .toList());
    delta.commit();
  }

  /** One global delete file if the table has an unpartitioned spec, else one in each partition. */
  void deleteIds(List<Row> keys) {
    List<Partition> partitions =
        table.specs().values().stream()
            .filter(spec -> spec.fields().isEmpty())
            .findFirst()
            .map(spec -> List.of(writers.partitionOf(keys.get(0), spec)))
            .orElseGet(
                () -> tasks.stream().map(task -> Partition.of(task.file())).distinct().toList());
    if (!partitions.isEmpty()) {
      RowDelta delta = newDelta(table);
      partitions.forEach(
          partition -> delta.addDeletes(writers.equalities(partition, keys, List.of("id"))));
      delta.commit();
    }
  }

  private boolean usesVectors() {
    return TableUtil.formatVersion(table) >= 3;
  }
}
