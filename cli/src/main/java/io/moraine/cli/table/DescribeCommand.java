package io.moraine.cli.table;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineException;
import io.moraine.client.api.Column;
import io.moraine.client.api.Description;
import io.moraine.client.api.Entry;
import io.moraine.client.api.TableSnapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine describe}. */
@Command(
    name = "describe",
    header = "Show the columns, layout and snapshots of a table or view.",
    customSynopsis = "TABLE[@REV]",
    footer = {"moraine describe sales.orders", "moraine describe sales.orders@main~3"})
public final class DescribeCommand implements Subcommand {
  private static final int MAX_SNAPSHOTS = 10;

  @Parameters(paramLabel = "TABLE")
  String table = "";

  @Override
  public void run(Context context) {
    Description description = fetch(context, table);
    context.output().result(description, () -> print(description, context.output()));
  }

  /** The name may end in {@code @REV}. */
  static Description fetch(Context context, String table) {
    int at = table.indexOf('@');
    try {
      // A namespace's name may hold an @ too, so the whole name has the first try.
      return context.client().describe(context.currentRef().name(), table);
    } catch (MoraineException e) {
      if (at < 0 || e.status() / 100 != 4) {
        throw e;
      }
      String revision = context.revision(table.substring(at + 1));
      return context.client().describe(revision, table.substring(0, at));
    }
  }

  private static void print(Description table, Output output) {
    Entry entry = table.entry();
    output.line(
        entry.kind(), " ", Style.STRONG.of(entry.name()), " at ", Words.commit(table.commit()));
    output.lines(facts(table).lines());

    var columns = new Grid();
    for (Column column : table.columns()) {
      columns.row(
          column.name(),
          column.type(),
          ColumnView.constraints(column),
          Style.FAINT.of(requireNonNullElse(column.doc(), "")));
    }
    section(output, "Columns", columns);
    for (var definition : new TreeMap<>(table.sql()).entrySet()) {
      var sql = new Grid();
      definition.getValue().replace("\t", "    ").lines().forEach(sql::row);
      section(output, "SQL (" + definition.getKey() + ")", sql);
    }
    var properties = new Grid();
    new TreeMap<>(table.properties()).forEach(properties::row);
    section(output, "Properties", properties);
    var refs = new Grid();
    new TreeMap<>(table.tableRefs()).forEach(refs::row);
    if (!table.tableRefs().keySet().equals(Set.of("main"))) {
      section(output, "Iceberg refs", refs);
    }
    section(output, "Snapshots", snapshots(table));
  }

  private static Grid facts(Description table) {
    Entry entry = table.entry();
    List<String> size = new ArrayList<>();
    if (entry.rows() != null) {
      size.add(TablesCommand.rowBound(entry) + Words.count(entry.rows(), "row"));
    }
    if (entry.dataFiles() != null) {
      size.add(Words.count(entry.dataFiles(), "file"));
    }
    if (entry.deleteFiles() != null && entry.deleteFiles() > 0) {
      size.add(Words.count(entry.deleteFiles(), "delete file"));
    }
    if (entry.bytes() != null) {
      size.add(Words.bytes(entry.bytes()));
    }
    Grid grid = new Grid().indented(2);
    fact(grid, "size", size);
    fact(grid, "partitioning", table.partitioning());
    fact(grid, "sort order", table.sortOrder());
    fact(grid, "format", List.of("v" + table.formatVersion()));
    fact(grid, "uuid", List.of(entry.id()));
    fact(grid, "location", List.of(table.location()));
    return grid;
  }

  private static void fact(Grid grid, String name, List<String> values) {
    if (!values.isEmpty()) {
      grid.row(Style.FAINT.of(name), String.join(", ", values));
    }
  }

  private static Grid snapshots(Description table) {
    var grid = new Grid();
    List<TableSnapshot> newest = table.snapshots().stream().limit(MAX_SNAPSHOTS).toList();
    for (TableSnapshot snapshot : newest) {
      grid.row(
          Words.time(snapshot.time()),
          requireNonNullElse(snapshot.operation(), ""),
          Line.of(
              snapshot.id(),
              Style.ADDED.of(snapshot.id().equals(table.currentSnapshotId()) ? " (current)" : "")));
    }
    if (table.snapshotCount() > newest.size()) {
      grid.row("and " + Words.number(table.snapshotCount() - newest.size()) + " older");
    }
    return grid;
  }

  private static void section(Output output, String title, Grid body) {
    List<Line> lines = body.indented(2).lines();
    if (!lines.isEmpty()) {
      output.line();
      output.line(Style.STRONG.of(title));
      output.lines(lines);
    }
  }
}
