package io.moraine.core.testing;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Scan;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.relocated.com.google.common.util.concurrent.MoreExecutors;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;

/**
 * Reads rows with their places and row ids. Iceberg plans every scan and applies its deletes; only
 * a task that was read before, with the same delete files and schema, is not read again.
 */
public final class RowReader {
  private static final Set<String> BASE_COLUMNS = Set.of("id", "part", "value");

  private final Cache<List<Object>, List<Record>> tasks =
      Caffeine.newBuilder().maximumSize(2048).executor(Runnable::run).build();

  RowReader() {}

  /** The sorted rows of a scan by Iceberg's stock reader, with nothing cached. */
  public static List<Row> rows(IcebergGenerics.ScanBuilder scan) {
    return all(scan.build()).stream().map(RowReader::toRow).sorted(Row.ORDER).toList();
  }

  public List<StoredRow> read(TableScan scan) {
    return read(scan.table(), scan.schema(), plan(scan));
  }

  /** Plans on this thread, as Iceberg waits for its pool in sleeps of 10 ms. */
  public static List<FileScanTask> plan(
      Scan<? extends Scan<?, FileScanTask, ?>, FileScanTask, ?> scan) {
    return all(scan.planWith(MoreExecutors.newDirectExecutorService()).planFiles());
  }

  public List<StoredRow> read(Table table, Schema schema, List<FileScanTask> planned) {
    Schema projection =
        TypeUtil.join(
            MetadataColumns.schemaWithRowLineage(schema), new Schema(MetadataColumns.ROW_POSITION));
    List<StoredRow> rows = new ArrayList<>();
    for (FileScanTask task : planned) {
      Map<Integer, ?> constants =
          PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant);
      List<String> deletes =
          task.deletes().stream().map(file -> file.location() + file.contentOffset()).toList();
      for (Record record :
          tasks.get(
              List.of(constants, deletes, schema.asStruct()),
              key -> readTask(table, task, projection, constants))) {
        rows.add(
            new StoredRow(
                toRow(record),
                task.file(),
                (Long) record.getField(MetadataColumns.ROW_POSITION.name()),
                (Long) record.getField(MetadataColumns.ROW_ID.name()),
                (Long) record.getField(MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER.name())));
      }
    }
    rows.sort(Comparator.comparing(StoredRow::row, Row.ORDER));
    return rows;
  }

  private static List<Record> readTask(
      Table table, FileScanTask task, Schema projection, Map<Integer, ?> constants) {
    GenericDeleteFilter deletes =
        new GenericDeleteFilter(table.io(), task, table.schema(), projection);
    InputFile file = table.io().newInputFile(task.file());
    return all(
        deletes.filter(
            FormatModelRegistry.<Record, Object>readBuilder(
                    task.file().format(), Record.class, file)
                .project(deletes.requiredSchema())
                .idToConstant(constants)
                .build()));
  }

  private static Row toRow(Record record) {
    Map<String, Object> extra = new TreeMap<>();
    for (Types.NestedField field : record.struct().fields()) {
      Object content = record.getField(field.name());
      if (content != null
          && !BASE_COLUMNS.contains(field.name())
          && MetadataColumns.nonMetadataColumn(field.name())) {
        extra.put(field.name(), Row.widened(content));
      }
    }
    return new Row(
        (Long) record.getField("id"),
        (String) record.getField("part"),
        (String) record.getField("value"),
        extra);
  }

  /** Drains and closes. */
  public static <T> List<T> all(CloseableIterable<T> items) {
    try (items) {
      List<T> list = new ArrayList<>();
      items.forEach(list::add);
      return list;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
