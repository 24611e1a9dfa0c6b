package io.moraine.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;

/** A table of real Parquet files on one branch, partitioned by the days of one month. */
record DailyTable(Engine engine, String name) {
  void create() {
    PartitionSpec byDay = PartitionSpec.builderFor(Engine.SCHEMA).identity("day").build();
    engine.catalog().createTable(TableIdentifier.parse(name), Engine.SCHEMA, byDay);
  }

  void append(int day, long... ids) {
    Table table = engine.table(name);
    table.newAppend().appendFile(write(table, date(day), ids)).commit();
  }

  void overwrite(int day, long... ids) {
    Table table = engine.table(name);
    table
        .newOverwrite()
        .overwriteByRowFilter(Expressions.equal("day", date(day).toString()))
        .addFile(write(table, date(day), ids))
        .commit();
  }

  void drop() {
    engine.catalog().dropTable(TableIdentifier.parse(name), false);
  }

  /** Sorted, as Iceberg's own reader finds them. */
  List<Long> ids() {
    try (CloseableIterable<Record> rows = IcebergGenerics.read(engine.table(name)).build()) {
      List<Long> ids = new ArrayList<>();
      rows.forEach(row -> ids.add((Long) row.getField("id")));
      return ids.stream().sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static LocalDate date(int day) {
    return LocalDate.of(2026, 5, day);
  }

  private static DataFile write(Table table, LocalDate day, long... ids) {
    Record partition = GenericRecord.create(table.spec().partitionType());
    partition.set(0, Math.toIntExact(day.toEpochDay()));
    OutputFileFactory files =
        OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PARQUET).build();
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .dataFileFormat(FileFormat.PARQUET)
            .build()
            .newDataWriter(files.newOutputFile(table.spec(), partition), table.spec(), partition);
    try (writer) {
      for (long id : ids) {
        writer.write(GenericRecord.create(table.schema()).copy("id", id, "day", day));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toDataFile();
  }
}
