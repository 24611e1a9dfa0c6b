package io.moraine.cli.sql;

import com.fasterxml.jackson.databind.JsonNode;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/**
 * What a query needs of one table, over all of its scans.
 *
 * @param columns positions of top-level columns
 * @param filter holds for every row that matters. DuckDB still applies the real one
 * @param rows any this many rows will do
 */
record Demand(Set<Integer> columns, Expression filter, long rows) {
  /**
   * Those that move filters and drop columns. The others might draw conclusions from the stand-ins
   * being empty. Without the last, a plan with an inlined expression has stale types.
   */
  private static final String OPTIMIZERS =
      "expression_rewriter,filter_pullup,filter_pushdown,cte_filter_pusher,cte_inlining,unused_columns"
          + ",build_side_probe_side";

  static Demand everything(Table table) {
    Set<Integer> all =
        IntStream.range(0, table.schema().columns().size()).boxed().collect(Collectors.toSet());
    return new Demand(all, Expressions.alwaysTrue(), Long.MAX_VALUE);
  }

  /** By stand-in. A table that the query does not scan is left out. Empty if DuckDB cannot tell. */
  static Optional<Map<String, Demand>> of(Query query, Map<String, Table> tables, Database database)
      throws SQLException {
    String others =
        database.value(
            "string_agg(name, ',') FROM duckdb_optimizers() WHERE name NOT IN string_split(?, ',')",
            OPTIMIZERS);
    database.execute("SET disabled_optimizers = " + SqlText.string(others));
    JsonNode plan =
        database.json(
            "json_serialize_plan(?::VARCHAR, optimize := true, skip_null := true)", query.text());
    database.execute("RESET disabled_optimizers");
    if (plan.path("error").asBoolean(true)) {
      return Optional.empty();
    }
    Map<String, Demand> demands = new HashMap<>();
    collect(plan, plan, Long.MAX_VALUE, tables, demands);
    return Optional.of(demands);
  }

  private static void collect(
      JsonNode node,
      JsonNode parent,
      long rows,
      Map<String, Table> tables,
      Map<String, Demand> demands) {
    String type = node.path("type").asText();
    String id = node.path("function_data").path("table").asText();
    Table table = tables.get(id);
    if (type.equals("LOGICAL_GET") && table != null) {
      demands.merge(id, ofScan(node, parent, rows, table.schema()), Demand::or);
    }
    long below =
        switch (type) {
          case "LOGICAL_LIMIT" -> limit(node);
          case "LOGICAL_PROJECTION" -> rows;
          default -> node.isArray() ? rows : Long.MAX_VALUE;
        };
    for (JsonNode child : node) {
      collect(child, node.isArray() ? parent : node, below, tables, demands);
    }
  }

  private static Demand ofScan(JsonNode scan, JsonNode parent, long rows, Schema schema) {
    Set<Integer> columns = new HashSet<>();
    for (JsonNode column : scan.path("column_indexes")) {
      // A scan of no column asks for the row id, whose index is huge.
      if (column.path("index").canConvertToInt()) {
        columns.add(column.path("index").asInt());
      }
    }
    JsonNode pushed = scan.path("table_filters").path("filters");
    pushed.forEach(filter -> columns.add(filter.path("key").asInt()));
    columns.removeIf(at -> at < 0 || at >= schema.columns().size());
    return new Demand(
        columns,
        new PlanFilters(schema).of(scan, parent),
        pushed.isEmpty() ? rows : Long.MAX_VALUE);
  }

  private static long limit(JsonNode limit) {
    JsonNode count = limit.path("limit_val");
    JsonNode offset = limit.path("offset_val");
    boolean isConstant =
        count.path("type").asText().equals("CONSTANT_VALUE")
            && List.of("UNSET", "CONSTANT_VALUE").contains(offset.path("type").asText())
            && count.path("constant_integer").canConvertToInt()
            && offset.path("constant_integer").canConvertToInt();
    return isConstant
        ? count.path("constant_integer").asLong() + offset.path("constant_integer").asLong()
        : Long.MAX_VALUE;
  }

  private Demand or(Demand other) {
    Set<Integer> both = new HashSet<>(columns);
    both.addAll(other.columns);
    return new Demand(both, Expressions.or(filter, other.filter), Math.max(rows, other.rows));
  }
}
