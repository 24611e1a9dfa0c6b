package io.moraine.cli.sql;

import io.moraine.cli.sql.Staging.Shape;
import io.moraine.cli.sql.Staging.Staged;
import io.moraine.format.scan.RowScan;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.BaseMetadataTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Replaces a table's stand-in with a view of the files that the query needs. */
final class TableView {
  /** In the error of a query that reads what its plan did not ask for. */
  static final String UNPLANNED = "moraine-unplanned-read";

  /** Not {@code error()}, which would keep DuckDB from inlining common table expressions. */
  private static final String TRAP = "CAST(CAST('" + UNPLANNED + "' AS INTEGER) AS VARCHAR)";

  private static final int PARALLEL_FILES = 8;

  private record Group(Shape shape, boolean hasDeletes) {}

  private final String id;
  private final Table table;
  private final Database database;
  private final Consumer<String> progress;

  TableView(String id, Table table, Database database, Consumer<String> progress) {
    this.id = id;
    this.table = table;
    this.database = database;
    this.progress = progress;
  }

  /** Without a demand, any scan of the view fails. So does reading a column outside the demand. */
  void create(@Nullable Demand demand) throws SQLException {
    List<Types.NestedField> all = table.schema().columns();
    List<Types.NestedField> needed =
        demand == null ? List.of() : demand.columns().stream().sorted().map(all::get).toList();
    String source =
        demand == null
            ? "FROM range(1) WHERE " + SqlText.cast(TRAP, "BOOLEAN")
            : source(
                new RowScan(table, new Schema(needed), demand.filter(), Long.MAX_VALUE),
                demand.rows());
    var select = new StringJoiner(", ");
    for (Types.NestedField column : all) {
      int at = needed.indexOf(column);
      select.add(
          SqlText.cast(at < 0 ? TRAP : "c" + at, SqlTypes.of(column.type()))
              + " AS "
              + SqlText.name(column.name()));
    }
    String name = StandIns.qualified(id);
    database.execute("DROP TABLE " + name);
    database.execute(
        "CREATE VIEW %s AS SELECT %s FROM (%s) AS live%s"
            .formatted(
                name,
                select,
                source,
                needed.isEmpty() ? "" : "(" + SqlText.positions(needed.size()) + ")"));
  }

  /** A query of the scan's columns. */
  private String source(RowScan scan, long rows) throws SQLException {
    var staging = new Staging(table, scan.columns(), database);
    boolean onlyCounts = scan.columns().columns().isEmpty();
    if (table instanceof BaseMetadataTable) {
      try (Stream<Record> all =
          new RowScan(table, scan.columns(), Expressions.alwaysTrue(), rows).rows()) {
        return onlyCounts
            ? "FROM range(" + all.count() + ")"
            : union(scan.columns(), List.of(staging.rewrite(table.name(), all.iterator())));
      }
    }
    List<FileScanTask> tasks = enough(scan.tasks(), rows);
    return onlyCounts
        ? "FROM range(" + inParallel(tasks, staging::countLive).stream().reduce(0L, Long::sum) + ")"
        : union(scan.columns(), inParallel(tasks, staging::stage));
  }

  /** The first files that are sure to hold this many live rows. */
  private static List<FileScanTask> enough(List<FileScanTask> tasks, long rows) {
    int count = 0;
    for (long sure = 0; count < tasks.size() && sure < rows; count++) {
      FileScanTask task = tasks.get(count);
      sure += task.deletes().isEmpty() ? task.file().recordCount() : 0;
    }
    return tasks.subList(0, count);
  }

  private String union(Schema columns, List<Staged> files) throws SQLException {
    Map<Group, List<Staged>> groups = new LinkedHashMap<>();
    for (Staged file : files) {
      groups
          .computeIfAbsent(
              new Group(file.shape(), !file.deleted().isEmpty()), group -> new ArrayList<>())
          .add(file);
    }
    List<String> queries = new ArrayList<>();
    for (var entry : groups.entrySet()) {
      Shape shape = entry.getKey().shape();
      String paths =
          entry.getValue().stream()
              .map(file -> literalPath(file.file()))
              .collect(Collectors.joining(", "));
      // Parquet's statistics leave out NaN, and DuckDB trusts them unless told.
      String query =
          "%s FROM read_parquet([%s], hive_partitioning = false, can_have_nan = true) AS stored(%s)"
              .formatted(
                  select(columns, shape.expressions()), paths, SqlText.positions(shape.width()));
      if (entry.getKey().hasDeletes()) {
        query +=
            " ANTI JOIN %s ON deleted_file = stored.file_index AND deleted_row = stored.file_row_number"
                .formatted(deletedRows(id + "_deleted_" + queries.size(), entry.getValue()));
      }
      queries.add(query);
    }
    return queries.isEmpty()
        ? select(columns, Collections.nCopies(columns.columns().size(), "NULL")) + " WHERE false"
        : balanced(queries);
  }

  private String deletedRows(String name, List<Staged> files) throws SQLException {
    database.execute(
        "CREATE TABLE " + StandIns.qualified(name) + " (deleted_file UBIGINT, deleted_row BIGINT)");
    try (var appender = database.connection().createAppender("memory", "main", name)) {
      for (int at = 0; at < files.size(); at++) {
        long file = at;
        files
            .get(at)
            .deleted()
            .forEach(
                position -> {
                  try {
                    appender.beginRow().append(file).append(position).endRow();
                  } catch (SQLException e) {
                    throw QueryFailures.of(String.valueOf(e.getMessage()));
                  }
                });
      }
      // Closing would flush too, but hides a failure.
      appender.flush();
    }
    return StandIns.qualified(name);
  }

  private <T> List<T> inParallel(List<FileScanTask> tasks, Function<FileScanTask, T> work) {
    ExecutorService pool = Executors.newFixedThreadPool(PARALLEL_FILES);
    try {
      List<CompletableFuture<T>> started =
          tasks.stream()
              .map(task -> CompletableFuture.supplyAsync(() -> work.apply(task), pool))
              .toList();
      List<T> results = new ArrayList<>();
      for (CompletableFuture<T> result : started) {
        progress.accept("Reading file %d of %d".formatted(results.size() + 1, tasks.size()));
        results.add(result.join());
      }
      progress.accept("");
      return results;
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      stop(pool);
    }
  }

  /** Waits for the workers, which must not write into a folder that is being removed. */
  private static void stop(ExecutorService pool) {
    pool.shutdownNow();
    try {
      pool.awaitTermination(1, TimeUnit.MINUTES);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static String select(Schema columns, List<String> expressions) {
    return IntStream.range(0, expressions.size())
        .mapToObj(
            at -> SqlText.cast(expressions.get(at), SqlTypes.of(columns.columns().get(at).type())))
        .collect(Collectors.joining(", ", "SELECT ", ""));
  }

  /** A chain of thousands of unions would pass DuckDB's limit on depth. */
  private static String balanced(List<String> queries) {
    int half = queries.size() / 2;
    return half == 0
        ? queries.get(0)
        : "(%s) UNION ALL (%s)"
            .formatted(
                balanced(queries.subList(0, half)),
                balanced(queries.subList(half, queries.size())));
  }

  private static String literalPath(Path file) {
    return SqlText.string(file.toString().replaceAll("[*?\\[]", "[$0]"));
  }
}
