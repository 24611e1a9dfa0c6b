package io.moraine.cli.sql;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.types.Types;

/** The columns of a query's result, as an Iceberg schema, and the way to fetch their values. */
final class ResultColumns {
  private final List<ResultType> types = new ArrayList<>();
  private final Schema schema;
  private final Record template;

  /** Binds the query without running it, so a wrong one fails before any file is read. */
  ResultColumns(Query query, Database database) throws SQLException {
    try (var statement = database.connection().prepareStatement(query.text())) {
      if (statement.getParameterMetaData().getParameterCount() > 0) {
        throw QueryFailures.refusal("The query has parameters", "Write their values into it.");
      }
      ResultSetMetaData columns = statement.getMetaData();
      List<String> labels = new ArrayList<>();
      for (int at = 1; at <= columns.getColumnCount(); at++) {
        labels.add(columns.getColumnLabel(at));
      }
      var names = new TypeNames();
      List<Types.NestedField> fields = new ArrayList<>();
      for (String label : distinct(labels)) {
        ResultType type = names.read(columns.getColumnTypeName(fields.size() + 1));
        types.add(type);
        fields.add(Types.NestedField.optional(names.nextId(), label, type.type()));
      }
      schema = new Schema(fields);
      template = GenericRecord.create(schema);
    } catch (ValidationException e) {
      throw QueryFailures.refusal(
          "The result's names are ambiguous. " + e.getMessage(),
          "Rename the one that holds a dot.");
    }
  }

  Schema schema() {
    return schema;
  }

  /** The query with each column cast to its transport type. DuckDB keeps a subquery's order. */
  String transporting(Query query) {
    return IntStream.range(0, types.size())
            .mapToObj(at -> SqlText.cast("c" + at, types.get(at).transport()))
            .collect(Collectors.joining(", ", "SELECT ", ""))
        + " FROM query(%s) AS result(%s)"
            .formatted(SqlText.string(query.text()), SqlText.positions(types.size()));
  }

  Record read(ResultSet row) throws SQLException {
    Record record = template.copy();
    for (int at = 0; at < types.size(); at++) {
      try {
        record.set(at, types.get(at).decode(row.getObject(at + 1)));
      } catch (DateTimeException e) {
        throw QueryFailures.refusal(
            "A value of %s is not a date or a time of day: %s"
                .formatted(schema.columns().get(at).name(), e.getMessage()),
            "Cast the column to VARCHAR.");
      }
    }
    return record;
  }

  /** A JSON object or a Parquet file cannot hold a name twice, so a repeat gets a number. */
  private static List<String> distinct(List<String> labels) {
    Set<String> given = labels.stream().map(SqlText::folded).collect(Collectors.toSet());
    Set<String> used = new HashSet<>();
    List<String> names = new ArrayList<>();
    for (String label : labels) {
      String name = label;
      for (int n = 1;
          (n > 1 && given.contains(SqlText.folded(name))) || !used.add(SqlText.folded(name));
          n++) {
        name = label + "_" + n;
      }
      names.add(name);
    }
    return names;
  }
}
