package io.moraine.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/** Real rows, written and read by Iceberg's own library. A list stands for a struct. */
final class ParquetRows {
  private ParquetRows() {}

  /** Appends one row, with a value for each column in order. */
  static DataFile append(Table table, Object... values) {
    DataFile file = write(table, values);
    table.newAppend().appendFile(file).commit();
    return file;
  }

  static DataFile write(Table table, Object... values) {
    Record row = record(table.schema().asStruct(), Arrays.asList(values));
    var partition = new PartitionKey(table.spec(), table.schema());
    partition.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
    try {
      DataWriter<Record> writer =
          Parquet.writeData(newFile(table))
              .forTable(table)
              .withPartition(partition)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        writer.write(row);
      }
      return writer.toDataFile();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Commits an equality delete to an unpartitioned table. */
  static void deleteWhere(Table table, String column, Object value) throws IOException {
    Schema key = table.schema().select(column);
    var writer =
        Parquet.writeDeletes(newFile(table))
            .forTable(table)
            .rowSchema(key)
            .equalityFieldIds(key.findField(column).fieldId())
            .createWriterFunc(GenericParquetWriter::create)
            .<Record>buildEqualityWriter();
    try (writer) {
      writer.write(record(key.asStruct(), List.of(value)));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }

  /** Each row as {@code name=value} pairs, in the order of that text. */
  static List<String> read(Table table) {
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
      records.forEach(record -> rows.add(text(table.schema().asStruct(), record)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Collections.sort(rows);
    return rows;
  }

  private static String text(Types.StructType struct, Record record) {
    var text = new StringJoiner(" ");
    for (Types.NestedField field : struct.fields()) {
      Object value = record.getField(field.name());
      text.add(
          field.name()
              + "="
              + (value instanceof Record inner
                  ? "(" + text(field.type().asStructType(), inner) + ")"
                  : value));
    }
    return text.toString();
  }

  private static Record record(Types.StructType struct, List<?> values) {
    Record record = GenericRecord.create(struct);
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      record.set(
          i,
          value != null && struct.fields().get(i).type() instanceof Types.StructType inner
              ? record(inner, (List<?>) value)
              : value);
    }
    return record;
  }

  private static OutputFile newFile(Table table) {
    String name = UUID.randomUUID() + ".parquet";
    return table.io().newOutputFile(table.locationProvider().newDataLocation(name));
  }
}
