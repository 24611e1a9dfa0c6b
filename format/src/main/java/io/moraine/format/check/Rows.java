package io.moraine.format.check;

import io.moraine.format.rows.FieldPath;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads the checked columns of one version's live rows. For one thread. */
final class Rows {
  private static final int MAX_SHOWN_COLUMNS = 20;
  private static final long COLUMN_SIZE_BYTES = 32;

  private final Version version;
  private final Columns columns;
  private final Deletions deletions;
  private final List<Types.NestedField> checked;
  private final List<Types.NestedField> shown;
  private final Schema projection;
  private final List<int[]> paths;
  private int filesRead;

  interface Visitor {
    /** The array has a value for each checked column, and is used again for the next row. */
    void visit(@Nullable Object[] values, long position);
  }

  Rows(Version version, Columns columns) {
    this.version = version;
    this.columns = columns;
    deletions = new Deletions(version);
    checked = columns.tops();
    List<Types.NestedField> all = version.table().schema().columns();
    shown =
        Stream.concat(checked.stream(), all.stream())
            .distinct()
            .limit(Math.max(MAX_SHOWN_COLUMNS, checked.size()))
            .toList();
    projection = lenient(checked);
    paths = columns.all().stream().map(column -> column.path().positionsIn(projection)).toList();
  }

  Version version() {
    return version;
  }

  List<Types.NestedField> checked() {
    return checked;
  }

  /** The top-level columns that a sample may have, starting with the checked ones. */
  List<Types.NestedField> shown() {
    return shown;
  }

  int filesRead() {
    return filesRead;
  }

  List<Statistics> statisticsOf(DataFile file) {
    return columns.all().stream()
        .map(column -> Statistics.of(file, column, version.table()))
        .toList();
  }

  Listed list(DataFile file) {
    version.meter().hold(COLUMN_SIZE_BYTES * shown.size(), Version.FILE_LIST);
    return Listed.of(
        version.keptTaskOf(file), file, shown, version.table().schema().columns().size());
  }

  void read(Listed file, Visitor visitor) {
    FileScanTask task = file.task();
    String location = task.file().location();
    Meter meter = version.meter();
    meter.require(file.bytesToRead(checked), "a row group of " + location);
    filesRead++;
    PositionDeleteIndex deleted =
        task.deletes().isEmpty() ? PositionDeleteIndex.empty() : deletions.positionsIn(task);
    @Nullable Object[] values = new Object[paths.size()];
    long position = 0;
    try (CloseableIterable<Record> rows = open(task, projection)) {
      for (Record row : rows) {
        meter.tick();
        if (!deleted.isDeleted(position)) {
          for (int at = 0; at < values.length; at++) {
            values[at] = FieldPath.valueAt(row, paths.get(at));
          }
          visitor.visit(values, position);
        }
        position++;
      }
      // Avro takes a file that was cut off for a shorter one.
      if (position != task.file().recordCount()) {
        throw new IOException(
            "it holds %d rows, and its manifest states %d"
                .formatted(position, task.file().recordCount()));
      }
    } catch (IOException e) {
      throw new WarehouseException("read", location, e);
    }
  }

  /** All rows of the file, deleted or not. */
  CloseableIterable<Record> open(FileScanTask task, Schema schema) {
    return task.deletes().isEmpty()
        ? deletions.reader().liveRows(task, schema)
        : deletions.reader().rowsAt(task, schema, position -> true);
  }

  /** A required column that a file lacks is then null, which is a finding and not a failure. */
  static Schema lenient(List<Types.NestedField> fields) {
    return new Schema(fields.stream().map(Types.NestedField::asOptional).toList());
  }
}
