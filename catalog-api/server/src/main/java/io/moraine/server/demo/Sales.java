package io.moraine.server.demo;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.rest.RESTCatalog;

/** The demo's tables at one revision. All of this is plain Iceberg, and knows of no branches. */
final class Sales implements AutoCloseable {
  private static final Map<String, String> MARK = Map.of("created-by", "moraine demo");

  private final RESTCatalog catalog;

  private Sales(RESTCatalog catalog) {
    this.catalog = catalog;
  }

  static Sales connect(Map<String, String> connection, String revision) {
    Map<String, String> properties = new HashMap<>(connection);
    properties.put("warehouse", revision);
    RESTCatalog catalog = new RESTCatalog();
    catalog.initialize("lake", properties);
    return new Sales(catalog);
  }

  /** Whether the tables are there. Throws if someone else's stand in their place. */
  boolean exist() {
    if (!catalog.namespaceExists(SalesTable.NAMESPACE)) {
      return false;
    }
    if (!catalog
        .loadNamespaceMetadata(SalesTable.NAMESPACE)
        .entrySet()
        .containsAll(MARK.entrySet())) {
      throw new IllegalStateException(
          "this catalog has a namespace %s of its own".formatted(SalesTable.NAMESPACE));
    }
    return true;
  }

  void create() {
    // Iceberg looks for a null key, which an immutable map answers with an exception.
    catalog.createNamespace(SalesTable.NAMESPACE, new HashMap<>(MARK));
    for (SalesTable table : SalesTable.values()) {
      catalog.createTable(table.identifier(), table.schema(), table.partitioning());
    }
  }

  void append(SalesTable name, LocalDate day, List<Record> rows) {
    Table table = catalog.loadTable(name.identifier());
    table.newAppend().appendFile(write(table, day, rows)).commit();
  }

  void overwrite(SalesTable name, LocalDate day, List<Record> rows) {
    Table table = catalog.loadTable(name.identifier());
    table.newOverwrite().overwriteByRowFilter(on(day)).addFile(write(table, day, rows)).commit();
  }

  /** Every row, from the Parquet files. */
  List<Record> read(SalesTable name) {
    return read(name, Expressions.alwaysTrue());
  }

  List<Record> read(SalesTable name, LocalDate day) {
    return read(name, on(day));
  }

  private List<Record> read(SalesTable name, Expression filter) {
    Table table = catalog.loadTable(name.identifier());
    try (CloseableIterable<Record> scan = IcebergGenerics.read(table).where(filter).build()) {
      List<Record> rows = new ArrayList<>();
      scan.forEach(rows::add);
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Expression on(LocalDate day) {
    return Expressions.equal(SalesTable.DAY, day.toString());
  }

  private static DataFile write(Table table, LocalDate day, List<Record> rows) {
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
      writer.write(rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.toDataFile();
  }

  @Override
  public void close() {
    try {
      catalog.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
