package io.moraine.format.scan;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Reads whole data files of one table, in file order, as fresh records. A task's residual and split
 * are ignored. A failure is a {@link WarehouseException} that names the file, or a {@link
 * DataException} for ORC and encrypted files. Thread-safe.
 */
public final class TaskReader {
  private final FileRows files;
  private final DeletedRows deletes;

  /**
   * @param schemas all that the table has had, where equality deletes look up their columns
   * @param properties the table's, for its name mapping
   */
  public TaskReader(FileIO io, Collection<Schema> schemas, Map<String, String> properties) {
    files = new FileRows(io, nameMapping(properties));
    deletes =
        new DeletedRows(
            files,
            schemas.stream().sorted(Comparator.comparing(Schema::schemaId).reversed()).toList());
  }

  public static TaskReader of(Table table) {
    return new TaskReader(table.io(), table.schemas().values(), table.properties());
  }

  public FileIO io() {
    return files.io();
  }

  public @Nullable NameMapping mapping() {
    return files.mapping();
  }

  /** Refuses a task with an ORC or encrypted file, without reading anything. */
  public static void checkReadable(FileScanTask task) {
    FileRows.checkReadable(task.file());
    task.deletes().forEach(FileRows::checkReadable);
  }

  public static @Nullable NameMapping nameMapping(Map<String, String> properties) {
    String json = properties.get(TableProperties.DEFAULT_NAME_MAPPING);
    return json == null ? null : NameMappingParser.fromJson(json);
  }

  /** The values, by field id, that the task's identity partition gives to these columns. */
  public static Map<Integer, @Nullable Object> constants(FileScanTask task, Schema columns) {
    return constants(task.spec(), task.partition(), columns);
  }

  public static Map<Integer, @Nullable Object> constants(
      PartitionSpec spec, StructLike partition, Schema columns) {
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    List<PartitionField> fields = spec.fields();
    for (int at = 0; at < fields.size(); at++) {
      int source = fields.get(at).sourceId();
      Type type = columns.findType(source);
      if (type != null && fields.get(at).transform().isIdentity()) {
        constants.put(source, GenericValues.of(type, partition.get(at, Object.class)));
      }
    }
    return constants;
  }

  /** Also what v3 rows inherit from their file, if the columns ask for row lineage. */
  private static Map<Integer, @Nullable Object> inherited(FileScanTask task, Schema columns) {
    Map<Integer, @Nullable Object> constants = constants(task, columns);
    if (task.file().firstRowId() != null
        && columns.findField(MetadataColumns.ROW_ID.fieldId()) != null) {
      constants.put(MetadataColumns.ROW_ID.fieldId(), task.file().firstRowId());
      constants.put(
          MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.fieldId(),
          requireNonNullElse(task.file().dataSequenceNumber(), 0L));
    }
    return constants;
  }

  /** The positions that deletes of any kind remove. The caller owns the result. */
  public PositionDeleteIndex deletedPositions(FileScanTask task) {
    return deletes.of(task);
  }

  /** The rows that are not deleted. */
  public CloseableIterable<Record> liveRows(FileScanTask task, Schema columns) {
    return liveRows(task, columns, Expressions.alwaysTrue());
  }

  /** The rows at the positions that pass the test, deleted or not. */
  public CloseableIterable<Record> rowsAt(
      FileScanTask task, Schema columns, LongPredicate positions) {
    return rowsAt(task, columns, positions, Expressions.alwaysTrue());
  }

  CloseableIterable<Record> liveRows(FileScanTask task, Schema columns, Expression skipping) {
    if (task.deletes().isEmpty()) {
      return files.open(task.file(), columns, inherited(task, columns), skipping);
    }
    PositionDeleteIndex deleted = deletedPositions(task);
    return rowsAt(task, columns, position -> !deleted.isDeleted(position), skipping);
  }

  private CloseableIterable<Record> rowsAt(
      FileScanTask task, Schema columns, LongPredicate positions, Expression skipping) {
    List<Types.NestedField> fields = new ArrayList<>(columns.columns());
    if (columns.findField(MetadataColumns.ROW_POSITION.fieldId()) == null) {
      // The table may have a column of its own called _pos.
      fields.add(
          Types.NestedField.from(MetadataColumns.ROW_POSITION).withName("_moraine_pos").build());
    }
    var read = new Schema(fields);
    int at = fields.indexOf(read.findField(MetadataColumns.ROW_POSITION.fieldId()));
    var rows = files.open(task.file(), read, inherited(task, columns), skipping);
    return leading(
        CloseableIterable.filter(rows, row -> positions.test(row.get(at, Long.class))), columns);
  }

  /** Cuts off the columns that were read after the wanted ones. */
  static CloseableIterable<Record> leading(CloseableIterable<Record> rows, Schema columns) {
    Record template = GenericRecord.create(columns);
    return CloseableIterable.transform(
        rows,
        row -> {
          if (row.size() == template.size()) {
            return row;
          }
          Record cut = template.copy();
          for (int at = 0; at < cut.size(); at++) {
            cut.set(at, row.get(at));
          }
          return cut;
        });
  }
}
