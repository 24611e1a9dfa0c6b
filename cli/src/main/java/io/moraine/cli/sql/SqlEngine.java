package io.moraine.cli.sql;

import io.moraine.cli.command.Failure;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/** Runs read-only queries. Each gets a database of its own, and leaves nothing behind. */
public final class SqlEngine {
  /** Whether a query may read local files other than its tables'. */
  public enum LocalFiles {
    READABLE,
    HIDDEN
  }

  private enum Reading {
    PLANNED,
    EVERYTHING
  }

  private interface Execution {
    void run(String transporting, ResultColumns columns, Database database) throws SQLException;
  }

  private final Function<List<String>, Table> tables;
  private final LocalFiles localFiles;
  private final Consumer<String> progress;

  /**
   * @param tables takes the levels of a namespace and then a name, and throws if there is no such
   *     table. Two results must have the same {@link Table#name} only if they have the same rows
   * @param progress is told of slow work, and gets the empty string when that is over
   */
  public SqlEngine(
      Function<List<String>, Table> tables, LocalFiles localFiles, Consumer<String> progress) {
    this.tables = tables;
    this.localFiles = localFiles;
    this.progress = progress;
  }

  /**
   * Hands the result to the reader as generic records, computed as it takes them. A wrong query is
   * a {@link Failure}, which the iterator may throw too.
   */
  public void run(String sql, BiConsumer<Schema, Iterator<Record>> reader) {
    try {
      execute(
          sql,
          (transporting, columns, database) -> stream(transporting, columns, database, reader));
    } catch (ResultRows.Broken e) {
      // Without streaming, the same failure comes with its message.
      execute(
          sql,
          (transporting, columns, database) ->
              database.execute("SELECT max(hash(*COLUMNS(*))) FROM (" + transporting + ")"));
      throw QueryFailures.refusal(
          "The query failed before its last row, and DuckDB gave no reason",
          "The rows so far are not the whole result. Run it again.");
    }
  }

  private void execute(String sql, Execution execution) {
    if (!attempt(sql, Reading.PLANNED, execution) && !attempt(sql, Reading.EVERYTHING, execution)) {
      throw new IllegalStateException("The query needs more than all of its tables");
    }
  }

  /** False, before any row is delivered, if the plan did not tell what the query reads. */
  private boolean attempt(String sql, Reading reading, Execution execution) {
    try (var database = new Database(localFiles)) {
      database.configure();
      Query query = Query.parse(sql, database);
      var standIns = new StandIns(database);
      for (List<String> name : query.tables()) {
        standIns.add(name, tables.apply(Query.levels(name)));
      }
      // In one transaction now() is the same when files are pruned and when rows are filtered.
      database.execute("BEGIN");
      var columns = new ResultColumns(query, database);
      if (!createViews(query, standIns.tables(), reading, database)) {
        return false;
      }
      database.execute("SET lock_configuration = true");
      try {
        execution.run(columns.transporting(query), columns, database);
        return true;
      } catch (SQLException e) {
        if (reading == Reading.PLANNED
            && String.valueOf(e.getMessage()).contains(TableView.UNPLANNED)) {
          return false;
        }
        throw database.explain(e);
      }
    } catch (SQLException e) {
      throw QueryFailures.of(String.valueOf(e.getMessage()));
    }
  }

  private boolean createViews(
      Query query, Map<String, Table> named, Reading reading, Database database)
      throws SQLException {
    Optional<Map<String, Demand>> planned;
    try {
      planned =
          reading == Reading.PLANNED && !named.isEmpty()
              ? Demand.of(query, named, database)
              : Optional.empty();
    } catch (SQLException e) {
      // DuckDB cannot write every plan as JSON, and the failure may have ended the transaction.
      return false;
    }
    for (Map.Entry<String, Table> table : named.entrySet()) {
      Demand demand =
          planned.isPresent()
              ? planned.get().get(table.getKey())
              : Demand.everything(table.getValue());
      try {
        new TableView(table.getKey(), table.getValue(), database, progress).create(demand);
      } catch (SQLException e) {
        throw database.explain(e);
      }
    }
    return true;
  }

  private static void stream(
      String sql,
      ResultColumns columns,
      Database database,
      BiConsumer<Schema, Iterator<Record>> reader)
      throws SQLException {
    try (var statement = database.connection().prepareStatement(sql);
        ResultSet result = statement.executeQuery()) {
      var rows = new ResultRows(result, columns, database);
      rows.advance();
      reader.accept(columns.schema(), rows);
    }
  }
}
