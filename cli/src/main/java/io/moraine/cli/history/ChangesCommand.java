package io.moraine.cli.history;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine changes}. */
@Command(
    name = "changes",
    header = "Show a table's changed rows, commit by commit.",
    customSynopsis = {"TABLE FROM [TO] [OPTIONS]", "TABLE FROM..TO [OPTIONS]"},
    description = {
      "It follows first parents from FROM to TO, the oldest commit first, so a merge shows all"
          + " that it brought. TO is the current ref unless given.",
      "All rows have the columns of TO. Applied in order to the rows of FROM, they give the rows"
          + " of TO."
    },
    footer = {
      "moraine changes sales.orders main~5",
      "# A feed for another system, from the last commit that it has seen",
      "moraine changes sales.orders 3f2a9c1e main --format jsonl"
    })
public final class ChangesCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "TABLE")
  String table = "";

  @Parameters(index = "1", paramLabel = "FROM")
  String from = "";

  @Parameters(index = "2", arity = "0..1", paramLabel = "TO")
  @Nullable String to;

  @Option(names = "--stat", description = "Show only each commit's counts.")
  boolean stat;

  @Mixin ChangeOptions options = new ChangeOptions();

  @Override
  public void run(Context context) {
    options.check(context.output(), stat);
    Range range = Range.of(from, to, context);
    ChangeFeed.show(context, FirstParents.of(range, context), table, options, stat);
  }
}
