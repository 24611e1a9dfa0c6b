package io.moraine.format.compact;

import io.moraine.format.cells.DataSource;
import io.moraine.format.cells.RowSum;
import io.moraine.format.rows.DataException;
import io.moraine.format.scan.TaskReader;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.storage.WarehouseException;
import io.moraine.format.write.FileLayout;
import io.moraine.format.write.InternalRows;
import io.moraine.format.write.NewFiles;
import io.moraine.format.write.RowOrder;
import io.moraine.format.write.TableWriter;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MoraineDeleteIndex;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Copies a group's live rows into new files, and reads those back to compare. Thread-safe. */
final class GroupWriter {
  private static final int ROWS_PER_REPORT = 1024;

  private final Start start;
  private final Arrangement arrangement;
  private final Map<String, String> properties;
  private final NewFiles names;
  private final Crew crew;
  private final TaskReader reader;

  GroupWriter(Start start, Arrangement arrangement, long targetBytes, NewFiles names, Crew crew) {
    this.start = start;
    this.arrangement = arrangement;
    this.names = names;
    this.crew = crew;
    reader = new TaskReader(start.io(), start.table().schemas(), start.table().properties());
    // Iceberg hands all properties to Hadoop, where some would name classes for the server to load.
    properties = new HashMap<>(start.table().properties());
    properties
        .keySet()
        .removeIf(key -> !key.startsWith("write.") && !key.equals("parquet.enable.dictionary"));
    properties.put(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, Long.toString(targetBytes));
    // Iceberg compares UUIDs as signed numbers, and the bounds of a joined file would make its
    // readers skip equality deletes that apply.
    Schema schema = start.table().schema();
    MoraineDeleteIndex.uuidFields(start.table()).stream()
        .flatMap(id -> Stream.ofNullable(schema.findColumnName(id)))
        .forEach(
            name ->
                properties.putIfAbsent(
                    TableProperties.METRICS_MODE_COLUMN_CONF_PREFIX + name, "counts"));
  }

  /** The memory bounds a row group that is being written, and the rows that wait to be sorted. */
  List<DataFile> write(Group group, long memoryBytes) {
    Schema schema = schemaOf(group);
    SortOrder claimed = arrangement.claimIn(start.table());
    FileLayout layout =
        new FileLayout(
            schema,
            group.outputSpec,
            group.changesSpec() || group.spec.fields().isEmpty() ? null : group.partition(),
            claimed,
            properties,
            MetricsConfig.from(properties, start.table().schema(), start.table().sortOrder()));
    boolean sorts = arrangement.reorders() || group.changesSpec();
    RowSum read = new RowSum(schema);
    List<DataFile> outputs;
    try (ScratchFolder scratch = new ScratchFolder();
        TableWriter writer =
            new TableWriter(
                layout,
                orderOf(group, schema),
                names,
                scratch,
                sorts ? memoryBytes / 2 : memoryBytes)) {
      InternalRows rows = new InternalRows(schema, writer);
      for (DataFile input : group.inputs) {
        copy(
            input,
            schema,
            row -> {
              read.add(row);
              rows.add(row);
            });
      }
      outputs = writer.finish(sorted -> crew.advance(0));
    }
    verify(group, schema, read, outputs);
    return outputs;
  }

  /** Rows that have no ids yet, as after an upgrade to v3, get them from their new file. */
  private Schema schemaOf(Group group) {
    Schema schema = start.table().schema();
    if (group.inputs.stream().allMatch(file -> file.firstRowId() == null)) {
      return schema;
    }
    for (Types.NestedField reserved :
        List.of(MetadataColumns.ROW_ID, MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER)) {
      if (schema.findField(reserved.name()) != null) {
        throw new DataException(
            "The column %s has a name that v3 row lineage needs".formatted(reserved.name()),
            "Rename it.");
      }
    }
    return MetadataColumns.schemaWithRowLineage(schema);
  }

  private @Nullable RowOrder orderOf(Group group, Schema schema) {
    return switch (arrangement.strategy()) {
      case BINPACK -> null;
      case SORT -> RowOrder.of(schema, arrangement.terms());
      case ZORDER ->
          new ZOrder(
              schema,
              arrangement.terms(),
              (columns, sample) ->
                  group.inputs.forEach(file -> forEachStoredRow(file, columns, sample)));
    };
  }

  private void copy(DataFile file, Schema schema, Consumer<Record> out) {
    FileScanTask task = start.deletes().taskOf(file);
    PositionDeleteIndex deleted = reader.deletedPositions(task);
    long position = 0;
    boolean hasDoubtfulText = false;
    try (CloseableIterable<Record> rows =
        reader.liveRows(start.deletes().taskWithoutDeletes(file), schema)) {
      for (Record row : rows) {
        if (!deleted.isDeleted(position)) {
          hasDoubtfulText = hasDoubtfulText || StoredText.isDoubtful(row);
          out.accept(row);
        }
        if (++position % ROWS_PER_REPORT == 0) {
          crew.advance(ROWS_PER_REPORT);
        }
      }
      if (position != file.recordCount()) {
        throw new IOException(
            "it holds %d rows, and its manifest states %d".formatted(position, file.recordCount()));
      }
    } catch (IOException e) {
      throw new WarehouseException("read", file.location(), e);
    }
    crew.advance(position % ROWS_PER_REPORT);
    if (hasDoubtfulText) {
      StoredText.check(file, start.table(), start.io(), deleted::isDeleted, this::tickAt);
    }
  }

  /** Lets a pass that counts no progress be cancelled. */
  private void tickAt(long position) {
    if (position % ROWS_PER_REPORT == 0) {
      crew.advance(0);
    }
  }

  private void forEachStoredRow(DataFile file, Schema columns, Consumer<Record> action) {
    try (CloseableIterable<Record> rows =
        reader.liveRows(start.deletes().taskWithoutDeletes(file), columns)) {
      long position = 0;
      for (Record row : rows) {
        tickAt(position++);
        action.accept(row);
      }
    } catch (IOException e) {
      throw new WarehouseException("read", file.location(), e);
    }
  }

  private void verify(Group group, Schema schema, RowSum read, List<DataFile> outputs) {
    RowSum written = new RowSum(schema);
    for (DataFile output : outputs) {
      // Iceberg's reader shows stored row ids only for a file that has a first one.
      addFile(
          DataFiles.builder(group.outputSpec).copy(output).withFirstRowId(Long.MIN_VALUE).build(),
          written);
    }
    if (!written.hasSameRows(read)) {
      throw new WarehouseException(
          "compact",
          group.toString(),
          new IOException(
              "the %d rows that were written differ from the %d that were read"
                  .formatted(written.rows(), read.rows())));
    }
  }

  private void addFile(DataFile file, RowSum sum) {
    sum.addFile(
        new DataSource(start.deletes().taskWithoutDeletes(file), reader), bytes -> crew.advance(0));
  }
}
