package io.moraine.format.scan;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.rows.DataException;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;

/**
 * A lazy scan of a table's current snapshot, or of a metadata table. Rows come in a stable order:
 * files by data sequence number and then by location, and each file from its start.
 *
 * @param columns top-level columns of the table
 * @param filter unbound, as from {@link RowFilter}. It has SQL's meaning for null and NaN
 */
public record RowScan(Table table, Schema columns, Expression filter, long limit) {
  private static final Comparator<FileScanTask> OLDEST_FIRST =
      Comparator.<FileScanTask, Long>comparing(
              task -> requireNonNullElse(task.file().dataSequenceNumber(), 0L))
          .thenComparing(task -> task.file().location());

  /** All rows and columns. */
  public static RowScan of(Table table) {
    return new RowScan(table, table.schema(), Expressions.alwaysTrue(), Long.MAX_VALUE);
  }

  /** These top-level columns, in this order. A name may differ in case if only one column fits. */
  public RowScan select(List<String> names) {
    List<Types.NestedField> fields = new ArrayList<>();
    for (String name : names) {
      Types.NestedField field = column(name);
      if (fields.contains(field)) {
        throw new DataException("The column %s is named twice".formatted(field.name()));
      }
      fields.add(field);
    }
    return new RowScan(table, new Schema(fields), filter, limit);
  }

  public RowScan where(Expression condition) {
    return new RowScan(table, columns, Expressions.and(filter, condition), limit);
  }

  public RowScan first(long rows) {
    return new RowScan(table, columns, filter, rows);
  }

  /** The files that may hold a row that passes, in order, each with all of its deletes. */
  public List<FileScanTask> tasks() {
    List<FileScanTask> tasks = ScanPlan.of(table, filter);
    tasks.forEach(TaskReader::checkReadable);
    tasks.sort(OLDEST_FIRST);
    return tasks;
  }

  /** Plans now, and opens one file at a time as the stream is read. Close it. */
  public Stream<Record> rows() {
    Set<Integer> tested = Conditions.columns(filter, table.schema());
    List<Types.NestedField> fields = new ArrayList<>(columns.columns());
    table.schema().columns().stream()
        .filter(field -> tested.contains(field.fieldId()) && !fields.contains(field))
        .forEach(fields::add);
    var read = new Schema(fields);
    Predicate<Record> passes = Conditions.test(filter, read);
    TaskReader reader = TaskReader.of(table);
    List<FileScanTask> tasks = limit == 0 ? List.of() : tasks();
    Iterable<CloseableIterable<Record>> files =
        () -> tasks.stream().map(task -> open(reader, task, read)).iterator();
    CloseableIterable<Record> all = CloseableIterable.concat(files);
    Iterator<Record> rows =
        TaskReader.leading(CloseableIterable.filter(all, passes), columns).iterator();
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
        .limit(limit)
        .onClose(() -> close(all));
  }

  private CloseableIterable<Record> open(TaskReader reader, FileScanTask task, Schema read) {
    if (!task.isDataTask()) {
      // A file may lack the columns that its partition stands for.
      Set<Integer> constant = TaskReader.constants(task, read).keySet();
      return reader.liveRows(task, read, Conditions.pruning(filter, read, constant));
    }
    List<Types.NestedField> all = table.schema().columns();
    int[] positions = read.columns().stream().mapToInt(all::indexOf).toArray();
    Function<StructLike, Record> project =
        row -> {
          Record record = GenericRecord.create(read);
          for (int at = 0; at < positions.length; at++) {
            Object value = row.get(positions[at], Object.class);
            record.set(at, GenericValues.of(all.get(positions[at]).type(), value));
          }
          return record;
        };
    return new Guarded<>(
        task.file().location(),
        () -> CloseableIterable.transform(task.asDataTask().rows(), project));
  }

  private Types.NestedField column(String name) {
    List<Types.NestedField> all = table.schema().columns();
    List<Types.NestedField> similar =
        all.stream().filter(field -> field.name().equalsIgnoreCase(name)).toList();
    Types.NestedField found =
        similar.size() == 1 ? similar.get(0) : table.schema().asStruct().field(name);
    if (found == null) {
      throw new DataException(
          "There is no column " + name,
          all.stream()
              .map(Types.NestedField::name)
              .collect(Collectors.joining(", ", "The columns are ", ".")));
    }
    return found;
  }

  private void close(CloseableIterable<Record> rows) {
    try {
      rows.close();
    } catch (IOException e) {
      throw new WarehouseException("read", table.location(), e);
    }
  }
}
