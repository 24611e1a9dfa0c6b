package io.moraine.cli.table;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.EntriesRequest;
import io.moraine.client.api.Entry;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code moraine tables}. */
@Command(
    name = "tables",
    header = "List the tables and views of the current ref.",
    customSynopsis = "[NAMESPACE]",
    description =
        "Sizes come from metadata. A row count that starts with <= is an upper bound: the table has"
            + " delete files.",
    footer = {"moraine tables", "moraine tables sales --ref main~1"})
public final class TablesCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "NAMESPACE")
  @Nullable String namespace;

  @Override
  public void run(Context context) {
    MoraineClient client = context.client();
    String revision = context.currentRef().name();
    var request = new EntriesRequest(revision, namespace, null, null);
    List<Entry> tables =
        MoraineClient.all(page -> client.entries(request, page))
            .filter(entry -> !entry.kind().equals("namespace"))
            .toList();
    Output output = context.output();
    output.result(
        tables,
        () -> {
          if (tables.isEmpty()) {
            output.note(
                "No tables ", namespace == null ? "" : "in " + namespace + " ", "on ", revision);
          } else {
            output.lines(grid(tables).lines());
          }
        });
  }

  private static Grid grid(List<Entry> tables) {
    Grid grid = new Grid().alignRight(2, 3, 4).header("NAME", "KIND", "ROWS", "FILES", "SIZE");
    for (Entry table : tables) {
      grid.row(
          table.name(),
          table.kind(),
          table.rows() == null ? "-" : rowBound(table) + Words.number(table.rows()),
          table.dataFiles() == null ? "-" : Words.number(table.dataFiles()),
          table.bytes() == null ? "-" : Words.bytes(table.bytes()));
    }
    return grid;
  }

  static String rowBound(Entry table) {
    return requireNonNullElse(table.deleteFiles(), 0L) > 0 ? "<=" : "";
  }
}
