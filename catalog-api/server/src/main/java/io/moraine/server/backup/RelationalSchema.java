package io.moraine.server.backup;

import io.moraine.server.records.PostgresCatalog;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Asks a database what it holds, so that a new table is backed up without a change here. */
final class RelationalSchema {
  /** A restore runs the migrations, which writes this anew. */
  private static final String MIGRATION_HISTORY = "flyway_schema_history";

  private RelationalSchema() {}

  /** Each table comes after those that it refers to. */
  static List<String> tables(Connection database) throws SQLException {
    Map<String, Set<String>> waiting = new TreeMap<>();
    for (String table : tableNames(database)) {
      waiting.put(table, tablesReferredToBy(table, database));
    }
    List<String> ordered = new ArrayList<>();
    while (!waiting.isEmpty()) {
      String next =
          waiting.entrySet().stream()
              .filter(table -> ordered.containsAll(table.getValue()))
              .findFirst()
              .orElseThrow(() -> unsupported("the circle of references among " + waiting.keySet()))
              .getKey();
      waiting.remove(next);
      ordered.add(next);
    }
    return ordered;
  }

  /** The next value of each sequence. */
  static Map<String, Long> sequences(Connection database) throws SQLException {
    boolean isH2 = database.getMetaData().getDatabaseProductName().equals("H2");
    Map<String, Long> next = new LinkedHashMap<>();
    try (PreparedStatement query =
            database.prepareStatement(
                "select * from information_schema.sequences"
                    + " where sequence_schema = current_schema order by sequence_name");
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        String name = rows.getString("sequence_name");
        next.put(
            name,
            isH2
                ? rows.getLong("base_value")
                : nextInPostgres(name, rows.getLong("increment"), database));
      }
    }
    return next;
  }

  /**
   * Not from pg_sequences, which forgets where a sequence that was restarted and not used stands.
   */
  private static long nextInPostgres(String sequence, long increment, Connection database)
      throws SQLException {
    try (Statement query = database.createStatement();
        ResultSet row =
            query.executeQuery("select last_value, is_called from " + quoted(sequence))) {
      row.next();
      return row.getLong(1) + (row.getBoolean(2) ? increment : 0);
    }
  }

  static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  /** A migration brought in what a restore could not put back. Failing beats leaving it out. */
  static IllegalStateException unsupported(String what) {
    return new IllegalStateException("A backup cannot hold " + what);
  }

  private static List<String> tableNames(Connection database) throws SQLException {
    List<String> names = new ArrayList<>();
    try (PreparedStatement query =
            database.prepareStatement(
                "select table_name from information_schema.tables"
                    + " where table_schema = current_schema and table_type = 'BASE TABLE'");
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        names.add(rows.getString(1));
      }
    }
    names.remove(MIGRATION_HISTORY);
    names.removeAll(PostgresCatalog.OWN_TABLES);
    return names;
  }

  private static Set<String> tablesReferredToBy(String table, Connection database)
      throws SQLException {
    Set<String> parents = new HashSet<>();
    try (ResultSet keys =
        database.getMetaData().getImportedKeys(null, database.getSchema(), table)) {
      while (keys.next()) {
        parents.add(keys.getString("PKTABLE_NAME"));
      }
    }
    return parents;
  }
}
