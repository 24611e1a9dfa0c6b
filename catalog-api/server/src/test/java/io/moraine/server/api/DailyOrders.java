package io.moraine.server.api;

import static org.apache.iceberg.types.Types.NestedField.required;

import io.moraine.format.storage.LocalFileIO;
import io.moraine.server.http.Rest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/**
 * The table {@code db.orders} on one branch, partitioned by day. Its manifests are real. Its data
 * files exist in name only, and tests tell them apart by their row counts.
 */
final class DailyOrders implements AutoCloseable {
  static final String NAME = "db.orders";

  private final RESTCatalog catalog = new RESTCatalog();

  DailyOrders(Rest branch) {
    catalog.initialize(
        "lake",
        Map.of(
            "uri", branch.server().icebergUrl().toString(),
            "warehouse", branch.revision(),
            "io-impl", LocalFileIO.class.getName()));
  }

  void create() {
    Schema schema = new Schema(required(1, "day", Types.IntegerType.get()));
    catalog.createTable(
        TableIdentifier.parse(NAME),
        schema,
        PartitionSpec.builderFor(schema).identity("day").build());
  }

  void append(int day, long rows) {
    Table table = table();
    table.newAppend().appendFile(file(table, day, rows)).commit();
  }

  void overwrite(int day, long rows) {
    Table table = table();
    table
        .newOverwrite()
        .overwriteByRowFilter(Expressions.equal("day", day))
        .addFile(file(table, day, rows))
        .commit();
  }

  /** The row count of each live file, sorted. */
  List<Long> files() {
    try (CloseableIterable<FileScanTask> tasks = table().newScan().planFiles()) {
      List<Long> rows = new ArrayList<>();
      tasks.forEach(task -> rows.add(task.file().recordCount()));
      return rows.stream().sorted().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Table table() {
    return catalog.loadTable(TableIdentifier.parse(NAME));
  }

  private static DataFile file(Table table, int day, long rows) {
    return DataFiles.builder(table.spec())
        .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
        .withPartitionPath("day=" + day)
        .withFileSizeInBytes(100)
        .withRecordCount(rows)
        .build();
  }

  @Override
  public void close() throws IOException {
    catalog.close();
  }
}
