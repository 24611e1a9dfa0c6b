package io.moraine.cli.query;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.iceberg.IcebergSession;
import io.moraine.cli.iceberg.Identifiers;
import io.moraine.cli.output.Output;
import io.moraine.cli.rows.RowPrinter;
import io.moraine.cli.sql.SqlEngine;
import io.moraine.format.metadata.InvalidMetadataException;
import io.moraine.format.rows.RowFilter;
import io.moraine.format.scan.RowScan;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;

/**
 * The work of {@code cat} and {@code sql}, apart so that parsing options loads no Iceberg class.
 */
final class Reads {
  private Reads() {}

  static void cat(CatCommand command, Context context) {
    TableIdentifier name = Identifiers.table(command.table);
    IcebergSession.run(
        context,
        command.storage,
        session -> {
          Table table = new TableLookup(session, context).find(name);
          RowScan scan = RowScan.of(table);
          if (!command.columns.isEmpty()) {
            scan =
                scan.select(
                    command.columns.stream().map(column -> trimmed(column, table)).toList());
          }
          for (String condition : command.conditions) {
            scan = scan.where(parse(condition, table));
          }
          try (Stream<Record> rows = scan.rows()) {
            RowPrinter.printAll(
                command.rows,
                context.output(),
                scan.columns(),
                command.count.limit(rows).iterator());
          }
        });
  }

  static void sql(String query, SqlCommand command, Context context) {
    Output output = context.output();
    IcebergSession.run(
        context,
        command.storage,
        session -> {
          var lookup = new TableLookup(session, context);
          new SqlEngine(
                  lookup::findInSql,
                  SqlEngine.LocalFiles.READABLE,
                  status -> output.progress(status))
              .run(
                  query, (schema, rows) -> RowPrinter.printAll(command.rows, output, schema, rows));
        });
  }

  private static String trimmed(String column, Table table) {
    return table.schema().asStruct().field(column) == null ? column.strip() : column;
  }

  private static Expression parse(String condition, Table table) {
    try {
      return RowFilter.parse(condition, table.schema());
    } catch (InvalidMetadataException e) {
      throw Failure.usage(
          String.valueOf(e.getMessage()),
          "--where compares columns with constants. `moraine sql` takes any condition.");
    }
  }
}
