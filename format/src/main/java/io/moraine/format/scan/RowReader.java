package io.moraine.format.scan;

import io.moraine.format.storage.WarehouseException;
import java.io.IOException;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/**
 * Reads some columns of single Parquet and Avro files, without applying any deletes. A value has
 * the class of its column's type, however the file stores it. A failure is a {@link
 * WarehouseException}.
 */
public final class RowReader {
  private static final Schema PATH_COLUMN = new Schema(MetadataColumns.DELETE_FILE_PATH);

  private final FileIO io;
  private final Map<String, String> properties;

  public RowReader(FileIO io, TableMetadata table) {
    this.io = io;
    this.properties = table.properties();
  }

  public static boolean canRead(ContentFile<?> file) {
    return file.format() == FileFormat.PARQUET || file.format() == FileFormat.AVRO;
  }

  /**
   * The first row that passes a test.
   *
   * @param spec the file's. An imported file may lack the columns that its partition stands for
   */
  public Optional<Record> find(
      ContentFile<?> file, PartitionSpec spec, Schema columns, Predicate<Record> test) {
    try (CloseableIterable<Record> rows =
        new FileRows(io, TaskReader.nameMapping(properties))
            .open(file, columns, constants(file, spec, columns), Expressions.alwaysTrue())) {
      for (Record row : rows) {
        if (test.test(row)) {
          return Optional.of(row);
        }
      }
      return Optional.empty();
    } catch (WarehouseException named) {
      throw named;
    } catch (IOException | RuntimeException e) {
      throw new WarehouseException("read", file.location(), e);
    }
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

  /** The data files that a position delete file names. */
  public Set<String> pathsIn(ContentFile<?> deletes) {
    Set<String> paths = new HashSet<>();
    AtomicLong rows = new AtomicLong();
    forEach(
        deletes,
        PartitionSpec.unpartitioned(),
        PATH_COLUMN,
        row -> {
          rows.incrementAndGet();
          paths.add(row.get(0).toString());
        });
    if (rows.get() != deletes.recordCount()) {
      throw new WarehouseException(
          "read",
          deletes.location(),
          new IOException("it holds another number of rows than its manifest states"));
    }
    return paths;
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
}
