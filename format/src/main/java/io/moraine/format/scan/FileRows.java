package io.moraine.format.scan;

import io.moraine.format.rows.DataException;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.parquet.Parquet;
import org.apache.parquet.schema.GroupType;
import org.jspecify.annotations.Nullable;

/** Opens single data and delete files. It applies no deletes, and every failure names the file. */
record FileRows(FileIO io, @Nullable NameMapping mapping) {
  static void checkReadable(ContentFile<?> file) {
    if (file.keyMetadata() != null) {
      throw new DataException(
          "Cannot read %s: it is encrypted".formatted(file.location()),
          "Read this table with an engine that has its keys.");
    } else if (file.format() == FileFormat.ORC) {
      throw new DataException(
          "Cannot read %s: it is an ORC file".formatted(file.location()),
          "Moraine reads Parquet and Avro. Read or rewrite this table with Spark or Trino.");
    }
  }

  InputFile input(ContentFile<?> file) {
    checkReadable(file);
    return io.newInputFile(file.location(), file.fileSizeInBytes());
  }

  /**
   * @param constants values of columns that the file may lack, by field id
   * @param skipping lets Parquet skip row groups in which no row passes
   */
  CloseableIterable<Record> open(
      ContentFile<?> file, Schema columns, Map<Integer, ?> constants, Expression skipping) {
    checkReadable(file);
    return new Guarded<>(
        file.location(),
        () ->
            GenericValues.conforming(
                file.format() == FileFormat.AVRO
                    ? avro(file, columns, constants)
                    : parquet(file, columns, constants, skipping),
                columns));
  }

  private CloseableIterable<Record> avro(
      ContentFile<?> file, Schema columns, Map<Integer, ?> constants) {
    return Avro.read(new WholeFiles(io).newInputFile(file.location(), file.fileSizeInBytes()))
        .project(columns)
        .withNameMapping(mapping)
        .createResolvingReader(expected -> PlannedDataReader.create(expected, constants))
        .build();
  }

  private CloseableIterable<Record> parquet(
      ContentFile<?> file, Schema columns, Map<Integer, ?> constants, Expression skipping) {
    // Iceberg misreads the statistics of imported files, such as times in milliseconds.
    boolean canSkip = mapping == null && skipping.op() != Expression.Operation.TRUE;
    return Parquet.read(input(file))
        .project(columns)
        .withNameMapping(mapping)
        .filter(canSkip ? skipping : null)
        .createReaderFunc(
            stored -> {
              // A constant in a struct would hide that the struct is null, so stored values win.
              Map<Integer, ?> absent = new HashMap<>(constants);
              removeStored(stored, absent);
              return GenericParquetReaders.buildReader(columns, stored, absent);
            })
        .build();
  }

  private static void removeStored(GroupType group, Map<Integer, ?> constants) {
    for (var field : group.getFields()) {
      if (!field.isPrimitive()) {
        removeStored(field.asGroupType(), constants);
      } else if (field.getId() != null
          && !MetadataColumns.isMetadataColumn(field.getId().intValue())) {
        // Row lineage keeps its constants: they fill the nulls among the stored values.
        constants.remove(field.getId().intValue());
      }
    }
  }
}
