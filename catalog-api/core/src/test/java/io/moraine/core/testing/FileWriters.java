package io.moraine.core.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/** Writes a table's data and delete files, and commits nothing. */
final class FileWriters {
  private static final Map<String, String> PLAIN =
      Map.of(
          TableProperties.PARQUET_COMPRESSION,
          "uncompressed",
          "parquet.enable.dictionary",
          "false");

  private final Table table;

  /** A partition of one spec. */
  record Partition(int specId, StructLike values) {
    static Partition of(ContentFile<?> file) {
      return new Partition(file.specId(), file.partition());
    }
  }

  /** A position in a data file. */
  record Position(DataFile file, long index) {}

  FileWriters(Table table) {
    this.table = table;
  }

  Partition partitionOf(Row row, PartitionSpec spec) {
    PartitionKey key = new PartitionKey(spec, table.schema());
    key.partition(toRecord(StoredRow.fresh(row), table.schema()));
    return new Partition(spec.specId(), key);
  }

  List<DataFile> newRows(List<Row> rows) {
    return filesOf(data(rows.stream().map(StoredRow::fresh).toList()));
  }

  static List<DataFile> filesOf(List<StoredRow> rows) {
    Map<String, DataFile> files = new LinkedHashMap<>();
    rows.forEach(row -> files.putIfAbsent(row.file().location(), row.file()));
    return List.copyOf(files.values());
  }

  /**
   * Writes a file for each partition, keeping row ids, and returns the rows in their new places.
   */
  List<StoredRow> data(List<StoredRow> rows) {
    Schema schema =
        rows.stream().anyMatch(row -> row.rowId() != null)
            ? MetadataColumns.schemaWithRowLineage(table.schema())
            : table.schema();
    List<StoredRow> written = new ArrayList<>();
    group(rows, row -> partitionOf(row.row(), table.spec()))
        .forEach(
            (partition, group) -> {
              DataFile file = unchecked(() -> dataFile(schema, partition, group));
              for (int i = 0; i < group.size(); i++) {
                StoredRow row = group.get(i);
                written.add(new StoredRow(row.row(), file, i, row.rowId(), row.updatedAt()));
              }
            });
    return written;
  }

  private DataFile dataFile(Schema schema, Partition partition, List<StoredRow> rows)
      throws IOException {
    DataWriter<Record> writer =
        Parquet.writeData(newFile())
            .schema(schema)
            .setAll(PLAIN)
            .metricsConfig(MetricsConfig.forTable(table))
            .createWriterFunc(GenericParquetWriter::create)
            .withSpec(table.spec())
            .withPartition(partition.values())
            .withSortOrder(table.sortOrder())
            .build();
    try (writer) {
      rows.forEach(row -> writer.write(toRecord(row, schema)));
    }
    return writer.toDataFile();
  }

  /** One file of position deletes, all in one partition. */
  DeleteFile positions(List<Position> positions) {
    Partition partition = Partition.of(positions.get(0).file());
    return unchecked(
        () -> {
          PositionDeleteWriter<Record> writer =
              deletes(partition)
                  .metricsConfig(MetricsConfig.forPositionDelete())
                  .buildPositionWriter();
          try (writer) {
            positions.stream()
                .sorted(
                    Comparator.comparing((Position at) -> at.file().location())
                        .thenComparingLong(Position::index))
                .forEach(
                    at ->
                        writer.write(
                            PositionDelete.<Record>create().set(at.file().location(), at.index())));
          }
          return writer.toDeleteFile();
        });
  }

  /** A deletion vector for each data file, all in one Puffin file. */
  List<DeleteFile> vectors(List<Position> positions) {
    OutputFileFactory files =
        OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build();
    return unchecked(
        () -> {
          BaseDVFileWriter writer = new BaseDVFileWriter(files, path -> null);
          try (writer) {
            for (Position at : positions) {
              DataFile file = at.file();
              writer.delete(
                  file.location(), at.index(), table.specs().get(file.specId()), file.partition());
            }
          }
          return writer.result().deleteFiles();
        });
  }

  DeleteFile equalities(Partition partition, List<Row> rows, List<String> columns) {
    Schema schema = table.schema().select(columns);
    return unchecked(
        () -> {
          EqualityDeleteWriter<Record> writer =
              deletes(partition)
                  .rowSchema(schema)
                  .metricsConfig(MetricsConfig.forTable(table))
                  .createWriterFunc(GenericParquetWriter::create)
                  .equalityFieldIds(
                      schema.columns().stream().map(Types.NestedField::fieldId).toList())
                  .buildEqualityWriter();
          try (writer) {
            rows.forEach(row -> writer.write(toRecord(StoredRow.fresh(row), schema)));
          }
          return writer.toDeleteFile();
        });
  }

  private Parquet.DeleteWriteBuilder deletes(Partition partition) {
    return Parquet.writeDeletes(newFile())
        .setAll(PLAIN)
        .withSpec(table.specs().get(partition.specId()))
        .withPartition(partition.values());
  }

  private OutputFile newFile() {
    return table
        .io()
        .newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
  }

  private static Record toRecord(StoredRow stored, Schema schema) {
    Row row = stored.row();
    Record record = GenericRecord.create(schema);
    for (Types.NestedField field : schema.columns()) {
      Object content =
          switch (field.name()) {
            case "id" -> row.id();
            case "part" -> row.part();
            case "value" -> row.value();
            case "_row_id" -> stored.rowId();
            case "_last_updated_sequence_number" -> stored.updatedAt();
            default -> row.extra().get(field.name());
          };
      if (content instanceof Long number && field.type().equals(Types.IntegerType.get())) {
        content = number.intValue();
      }
      record.setField(field.name(), content);
    }
    return record;
  }

  static <T, K> Map<K, List<T>> group(List<T> items, Function<T, K> key) {
    return items.stream()
        .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
  }

  private interface Writing<T> {
    T run() throws IOException;
  }

  private static <T> T unchecked(Writing<T> writing) {
    try {
      return writing.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
