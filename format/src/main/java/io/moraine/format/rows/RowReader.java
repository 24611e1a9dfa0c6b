package io.moraine.format.rows;

import io.moraine.format.scan.TaskReader;
import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/** Reads some columns of single Parquet and Avro files, without applying any deletes. */
public final class RowReader {
  private final FileIO io;
  private final @Nullable String nameMapping;

  public RowReader(FileIO io, TableMetadata table) {
    this.io = io;
    this.nameMapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
  }

  public static boolean canRead(ContentFile<?> file) {
    return file.format() == FileFormat.PARQUET || file.format() == FileFormat.AVRO;
  }

  /**
   * The first row that passes a test. A failure is a {@link WarehouseException}.
   *
   * @param spec the file's. An imported file may lack the columns that its partition stands for
   */
  public Optional<Record> find(
      ContentFile<?> file, PartitionSpec spec, Schema columns, Predicate<Record> test) {
    try (CloseableIterable<Record> rows = open(file, columns, constants(file, spec, columns))) {
      for (Record row : rows) {
        if (test.test(row)) {
          return Optional.of(row);
        }
      }
      return Optional.empty();
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("read", file.location(), e);
    }
  }

  /** For columns that no partition stands for, such as those of position deletes. */
  public void forEach(ContentFile<?> file, Schema columns, Consumer<Record> action) {
    forEach(file, PartitionSpec.unpartitioned(), columns, action);
  }

  public void forEach(
      ContentFile<?> file, PartitionSpec spec, Schema columns, Consumer<Record> action) {
    find(
        file,
        spec,
        columns,
        row -> {
          action.accept(row);
          return false;
        });
  }

  /** Whether a file may have a top-level column with this field id. Parquet's footer tells. */
  public boolean mayHaveColumn(ContentFile<?> file, int fieldId) {
    if (file.format() != FileFormat.PARQUET) {
      return true;
    }
    AtomicBoolean found = new AtomicBoolean();
    Schema nothing = new Schema();
    try (CloseableIterable<Record> rows =
        Parquet.read(io.newInputFile(file.location(), file.fileSizeInBytes()))
            .project(nothing)
            .createReaderFunc(
                stored -> {
                  found.set(
                      stored.getFields().stream()
                          .anyMatch(
                              column ->
                                  column.getId() != null && column.getId().intValue() == fieldId));
                  return GenericParquetReaders.buildReader(nothing, stored);
                })
            .build()) {
      rows.iterator().close();
      return found.get();
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("read", file.location(), e);
    }
  }

  /** Only of top-level columns: a constant in a struct would hide that the struct is null. */
  private static Map<Integer, ?> constants(
      ContentFile<?> file, PartitionSpec spec, Schema columns) {
    Map<Integer, @Nullable Object> constants =
        TaskReader.constants(spec, file.partition(), columns);
    constants.keySet().removeIf(id -> columns.asStruct().field(id) == null);
    return constants;
  }

  private CloseableIterable<Record> open(
      ContentFile<?> file, Schema columns, Map<Integer, ?> constants) {
    InputFile input = io.newInputFile(file.location(), file.fileSizeInBytes());
    NameMapping mapping = nameMapping == null ? null : NameMappingParser.fromJson(nameMapping);
    if (file.format() == FileFormat.AVRO) {
      return Avro.read(input)
          .project(columns)
          .withNameMapping(mapping)
          .createResolvingReader(expected -> PlannedDataReader.create(expected, constants))
          .build();
    }
    return Parquet.read(input)
        .project(columns)
        .withNameMapping(mapping)
        .createReaderFunc(stored -> GenericParquetReaders.buildReader(columns, stored, constants))
        .build();
  }
}
