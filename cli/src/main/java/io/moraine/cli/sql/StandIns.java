package io.moraine.cli.sql;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;

/**
 * Gives each table of a query one empty DuckDB table, and each of its names a view of that. All
 * stand-ins are in one catalog, because a transaction may change only one.
 */
final class StandIns {
  private final Database database;
  private final Map<String, Table> tables = new LinkedHashMap<>();
  private final Map<String, String> idsByTable = new HashMap<>();
  private final Map<List<String>, Claim> claims = new HashMap<>();

  private record Claim(List<String> parts, String id) {}

  StandIns(Database database) {
    this.database = database;
  }

  static String qualified(String id) {
    return "memory.main." + id;
  }

  /** By the id of their stand-ins. */
  Map<String, Table> tables() {
    return tables;
  }

  void add(List<String> parts, Table table) throws SQLException {
    String id = idsByTable.get(table.name());
    if (id == null) {
      id = "moraine_table_" + tables.size();
      idsByTable.put(table.name(), id);
      tables.put(id, table);
      database.execute(
          "CREATE TABLE %s (%s)"
              .formatted(qualified(id), SqlTypes.fields(table.schema().asStruct())));
    }
    List<String> path = parts.size() == 3 ? parts : List.of(parts.get(0), "main", parts.get(1));
    Claim earlier =
        claims.putIfAbsent(path.stream().map(SqlText::folded).toList(), new Claim(parts, id));
    if (earlier == null) {
      List<String> names = path.stream().map(SqlText::name).toList();
      database.execute("ATTACH IF NOT EXISTS ':memory:' AS " + names.get(0));
      database.execute("CREATE SCHEMA IF NOT EXISTS " + names.get(0) + "." + names.get(1));
      database.execute(
          "CREATE VIEW %s AS FROM %s".formatted(String.join(".", names), qualified(id)));
    } else if (!earlier.id().equals(id)) {
      throw QueryFailures.refusal(
          "%s and %s are different tables, but one name to DuckDB"
              .formatted(String.join(".", earlier.parts()), String.join(".", parts)),
          "Spell one of them differently, for example with @ and a commit id.");
    }
  }
}
