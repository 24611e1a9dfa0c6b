package io.moraine.cli.sql;

import io.moraine.format.rows.RowFilter;
import io.moraine.format.scan.RowScan;
import io.moraine.format.scan.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;

/** Both ways to read a table, with rows as JSON text. In SQL every name is that one table. */
final class Readers {
  private Readers() {}

  static List<String> sql(Table table, String query) {
    return sql(new SqlEngine(name -> table, SqlEngine.LocalFiles.READABLE, status -> {}), query);
  }

  static List<String> sql(SqlEngine engine, String query) {
    List<String> rows = new ArrayList<>();
    engine.run(
        query, (schema, result) -> result.forEachRemaining(row -> rows.add(Values.json(row))));
    return rows;
  }

  static List<String> cat(Table table, String where, String... columns) {
    RowScan scan = RowScan.of(table).where(RowFilter.parse(where, table.schema()));
    try (Stream<Record> rows =
        (columns.length == 0 ? scan : scan.select(List.of(columns))).rows()) {
      return rows.map(Values::json).toList();
    }
  }
}
