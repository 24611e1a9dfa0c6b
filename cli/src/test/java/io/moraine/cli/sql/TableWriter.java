package io.moraine.cli.sql;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.DataWriter;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Writes data and delete files with Iceberg's own writers, and commits each call. */
public record TableWriter(Table table) {
  /** A table whose metadata is only in memory. Its schema keeps its names but not its ids. */
  static TableWriter create(Path folder, FileIO io, Schema schema, int formatVersion) {
    String location = folder.resolve(UUID.randomUUID().toString()).toString();
    var operations =
        new TableOperations() {
          private TableMetadata current =
              TableMetadata.newTableMetadata(
                  schema,
                  PartitionSpec.unpartitioned(),
                  location,
                  Map.of("format-version", Integer.toString(formatVersion)));

          @Override
          public TableMetadata current() {
            return current;
          }

          @Override
          public TableMetadata refresh() {
            return current;
          }

          @Override
          public void commit(TableMetadata base, TableMetadata next) {
            current = TableMetadata.buildFrom(next).discardChanges().build();
          }

          @Override
          public FileIO io() {
            return io;
          }

          @Override
          public String metadataFileLocation(String name) {
            return location + "/metadata/" + name;
          }

          @Override
          public LocationProvider locationProvider() {
            return LocationProviders.locationsFor(location, Map.of());
          }
        };
    return new TableWriter(new BaseTable(operations, location));
  }

  public static Record record(Types.StructType type, @Nullable Object... values) {
    Record record = GenericRecord.create(type);
    for (int at = 0; at < values.length; at++) {
      record.set(at, values[at]);
    }
    return record;
  }

  public Record row(@Nullable Object... values) {
    return record(table.schema().asStruct(), values);
  }

  public List<DataFile> append(Record... rows) {
    return append(FileFormat.PARQUET, List.of(rows));
  }

  /** One file for each partition. */
  public List<DataFile> append(FileFormat format, List<Record> rows) {
    Map<PartitionKey, List<Record>> partitions = new LinkedHashMap<>();
    for (Record row : rows) {
      var key = new PartitionKey(table.spec(), table.schema());
      key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
      partitions.computeIfAbsent(key, absent -> new ArrayList<>()).add(row);
    }
    List<DataFile> files = new ArrayList<>();
    partitions.forEach((key, held) -> files.add(write(format, table.schema(), key, held)));
    var append = table.newFastAppend();
    files.forEach(append::appendFile);
    append.commit();
    return files;
  }

  /** Not committed. */
  DataFile write(FileFormat format, Schema schema, StructLike partition, List<Record> rows) {
    try {
      org.apache.iceberg.io.DataWriter<Record> writer =
          format == FileFormat.AVRO
              ? Avro.writeData(newFile(format))
                  .forTable(table)
                  .schema(schema)
                  .withPartition(partition)
                  .createWriterFunc(DataWriter::create)
                  .build()
              : Parquet.writeData(newFile(format))
                  .forTable(table)
                  .schema(schema)
                  .withPartition(partition)
                  .createWriterFunc(GenericParquetWriter::create)
                  .build();
      try (writer) {
        rows.forEach(writer::write);
      }
      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** With a deletion vector in format 3, where a file can take only one. Positions must ascend. */
  public DeleteFile deletePositions(DataFile file, long... positions) throws IOException {
    PartitionSpec spec = requireNonNull(table.specs().get(file.specId()));
    if (((BaseTable) table).operations().current().formatVersion() >= 3) {
      var names = OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build();
      var vectors = new BaseDVFileWriter(names, location -> null);
      try (vectors) {
        LongStream.of(positions)
            .forEach(at -> vectors.delete(file.location(), at, spec, file.partition()));
      }
      return commit(vectors.result().deleteFiles().get(0));
    }
    var writer =
        Parquet.writeDeletes(newFile(FileFormat.PARQUET))
            .withSpec(spec)
            .withPartition(file.partition())
            .<Record>buildPositionWriter();
    try (writer) {
      LongStream.of(positions)
          .forEach(at -> writer.write(PositionDelete.<Record>create().set(file.location(), at)));
    }
    return commit(writer.toDeleteFile());
  }

  /** Applies to all partitions. The rows have the given schema, of which the key is a part. */
  public DeleteFile deleteEqual(Schema schema, List<String> key, Record... rows)
      throws IOException {
    var writer =
        Parquet.writeDeletes(newFile(FileFormat.PARQUET))
            .withSpec(table.specs().get(0))
            .rowSchema(schema)
            .equalityFieldIds(key.stream().map(name -> schema.findField(name).fieldId()).toList())
            .createWriterFunc(GenericParquetWriter::create)
            .<Record>buildEqualityWriter();
    try (writer) {
      writer.write(List.of(rows));
    }
    return commit(writer.toDeleteFile());
  }

  private DeleteFile commit(DeleteFile deletes) {
    table.newRowDelta().addDeletes(deletes).commit();
    return deletes;
  }

  private OutputFile newFile(FileFormat format) {
    return table
        .io()
        .newOutputFile(
            table.location() + "/data/" + format.addExtension(UUID.randomUUID().toString()));
  }
}
