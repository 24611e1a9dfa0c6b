package io.moraine.format.check;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A table in memory that only Iceberg's own code writes and reads. */
final class TestTable {
  private static final Map<String, String> QUICK =
      Map.of(
          TableProperties.PARQUET_COMPRESSION,
          "uncompressed",
          "parquet.enable.dictionary",
          "false");

  final Table table;

  /** The properties alternate between keys and values. */
  TestTable(Schema schema, String... properties) {
    Map<String, String> settings = new HashMap<>();
    for (int at = 0; at < properties.length; at += 2) {
      settings.put(properties[at], properties[at + 1]);
    }
    var catalog = new InMemoryCatalog();
    catalog.initialize("test", Map.of());
    catalog.createNamespace(Namespace.of("shop"));
    table =
        catalog.createTable(
            TableIdentifier.of("shop", "t" + UUID.randomUUID()),
            schema,
            PartitionSpec.unpartitioned(),
            settings);
  }

  /** A table with one optional column, x. */
  static TestTable of(Type type, String... properties) {
    return new TestTable(new Schema(Types.NestedField.optional(1, "x", type)), properties);
  }

  TableMetadata now() {
    return ((HasTableOperations) table).operations().refresh();
  }

  Record row(@Nullable Object... values) {
    Record row = GenericRecord.create(table.schema());
    for (int at = 0; at < values.length; at++) {
      row.set(at, values[at]);
    }
    return row;
  }

  /** Appends a row for each value of the first column, and returns the first file. */
  DataFile add(@Nullable Object... values) {
    return append(Stream.of(values).map(value -> row(new Object[] {value})).toList()).get(0);
  }

  List<DataFile> append(List<Record> rows) {
    return commit(write(rows, FileFormat.PARQUET));
  }

  List<DataFile> commit(List<DataFile> files) {
    AppendFiles append = table.newAppend();
    files.forEach(append::appendFile);
    append.commit();
    return files;
  }

  /** A file for each partition. */
  List<DataFile> write(List<Record> rows, FileFormat format) {
    Map<PartitionKey, List<Record>> partitions = new LinkedHashMap<>();
    rows.forEach(row -> partitions.computeIfAbsent(keyOf(row), key -> new ArrayList<>()).add(row));
    List<DataFile> files = new ArrayList<>();
    partitions.forEach((key, group) -> files.add(unchecked(() -> write(key, group, format))));
    return files;
  }

  private DataFile write(PartitionKey key, List<Record> rows, FileFormat format)
      throws IOException {
    DataWriter<Record> writer =
        format == FileFormat.AVRO
            ? Avro.writeData(newFile("data.avro"))
                .forTable(table)
                .createWriterFunc(org.apache.iceberg.data.avro.DataWriter::create)
                .withPartition(key)
                .build()
            : Parquet.writeData(newFile("data.parquet"))
                .forTable(table)
                .setAll(QUICK)
                .createWriterFunc(GenericParquetWriter::create)
                .withPartition(key)
                .build();
    try (writer) {
      rows.forEach(writer::write);
    }
    return writer.toDataFile();
  }

  /** In format version 3 this is a deletion vector, which replaces the file's earlier deletes. */
  DeleteFile deleteAt(DataFile file, long... positions) {
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    DeleteFile deletes;
    if (now().formatVersion() < 3) {
      deletes = unchecked(() -> positionDeletes(file, positions));
    } else {
      deletes = unchecked(() -> vector(file, positions));
      tasks().stream()
          .filter(task -> task.file().location().equals(file.location()))
          .flatMap(task -> task.deletes().stream())
          .filter(old -> old.format() == FileFormat.PUFFIN)
          .forEach(delta::removeDeletes);
    }
    delta.addDeletes(deletes).commit();
    return deletes;
  }

  private DeleteFile positionDeletes(DataFile file, long[] positions) throws IOException {
    var writer =
        Parquet.writeDeletes(newFile("deletes.parquet"))
            .setAll(QUICK)
            .withSpec(table.specs().get(file.specId()))
            .withPartition(file.partition())
            .metricsConfig(MetricsConfig.forPositionDelete())
            .buildPositionWriter();
    try (writer) {
      for (long position : positions) {
        writer.write(PositionDelete.create().set(file.location(), position));
      }
    }
    return writer.toDeleteFile();
  }

  private DeleteFile vector(DataFile file, long[] positions) throws IOException {
    var writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
            path -> null);
    try (writer) {
      for (long at : positions) {
        writer.delete(file.location(), at, table.specs().get(file.specId()), file.partition());
      }
    }
    return writer.result().deleteFiles().get(0);
  }

  /** An equality delete on the first column, in the first row's partition. */
  void deleteEqual(List<Record> rows) {
    Types.NestedField column = table.schema().columns().get(0);
    var schema = new Schema(column);
    DeleteFile deletes =
        unchecked(
            () -> {
              var writer =
                  Parquet.writeDeletes(newFile("deletes.parquet"))
                      .setAll(QUICK)
                      .withSpec(table.spec())
                      .withPartition(keyOf(rows.get(0)))
                      .rowSchema(schema)
                      .createWriterFunc(GenericParquetWriter::create)
                      .equalityFieldIds(column.fieldId())
                      .<Record>buildEqualityWriter();
              try (writer) {
                for (Record row : rows) {
                  Record key = GenericRecord.create(schema);
                  key.set(0, row.get(0));
                  writer.write(key);
                }
              }
              return writer.toDeleteFile();
            });
    table.newRowDelta().addDeletes(deletes).commit();
  }

  void compact() {
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    tasks().forEach(task -> rewrite.deleteFile(task.file()));
    write(rows(), FileFormat.PARQUET).forEach(rewrite::addFile);
    rewrite.commit();
  }

  List<FileScanTask> tasks() {
    return all(table.newScan().planFiles());
  }

  List<Record> rows() {
    return all(IcebergGenerics.read(table).build());
  }

  private PartitionKey keyOf(Record row) {
    var key = new PartitionKey(table.spec(), table.schema());
    key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
    return key;
  }

  private OutputFile newFile(String suffix) {
    return table.io().newOutputFile(table.location() + "/" + UUID.randomUUID() + "-" + suffix);
  }

  private static <T> List<T> all(CloseableIterable<T> items) {
    return unchecked(
        () -> {
          try (items) {
            return StreamSupport.stream(items.spliterator(), false).toList();
          }
        });
  }

  private interface Action<T> {
    T run() throws IOException;
  }

  private static <T> T unchecked(Action<T> action) {
    try {
      return action.run();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
