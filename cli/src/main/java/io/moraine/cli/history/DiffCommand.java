package io.moraine.cli.history;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineException;
import io.moraine.client.api.Comparison;
import io.moraine.client.api.Diff;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine diff}. */
@Command(
    name = "diff",
    header = "Show what happened to each table between two revisions.",
    customSynopsis = {"FROM [TO] [OPTIONS]", "FROM...TO [OPTIONS]"},
    description = {
      "TO is the current ref unless given. FROM...TO starts at the merge base of the two, and so"
          + " leaves out what happened only on FROM.",
      "Rows and files are counted from metadata. A rewritten file counts as all its rows removed"
          + " and added again.",
      "--rows reads the files that differ, and shows the rows that were added, removed and, with"
          + " a key, changed. Without --table it shows those of every table."
    },
    footer = {
      "moraine diff main etl",
      "moraine diff HEAD~3 --table sales.orders",
      "# What merging etl would bring to main",
      "moraine diff main...etl --stat",
      "# The rows that an experiment changed, with old and new values",
      "moraine diff main exp --table sales.orders --rows --key id"
    })
public final class DiffCommand implements Subcommand {
  @Parameters(index = "0", paramLabel = "FROM")
  String from = "";

  @Parameters(index = "1", arity = "0..1", paramLabel = "TO")
  @Nullable String to;

  @Option(names = "--table", paramLabel = "TABLE", description = "Show only this table or view.")
  @Nullable String table;

  @Option(names = "--stat", description = "Show each table on one line.")
  boolean stat;

  @Option(names = "--rows", description = "Show the rows that differ.")
  boolean rows;

  @Mixin ChangeOptions changes = new ChangeOptions();

  @Override
  public void run(Context context) {
    if (rows) {
      changes.check(context.output(), stat);
      if (table == null) {
        changes.checkForManyTables(context.output(), stat);
      }
    } else if (changes.isGiven()) {
      throw Failure.usage(
          "--key, --no-key, --format, --output and -n apply to rows", "Add --rows.");
    }
    Range range = Range.of(from, to, context);
    if (range.fromMergeBase()) {
      range = fromMergeBase(range, context);
    }
    if (rows) {
      RowDiffs.show(context, range, table, changes, stat);
      return;
    }
    Diff diff = Diffs.fetch(context.client(), range.from(), range.to(), table);
    Output output = context.output();
    output.result(
        diff,
        () -> {
          if (diff.items().isEmpty()) {
            output.note("No differences");
          }
          output.lines(stat ? DiffView.summary(diff.items()) : DiffView.details(diff.items()));
        });
  }

  private static Range fromMergeBase(Range range, Context context) {
    Comparison comparison = context.client().compare(range.from(), range.to());
    String base = comparison.mergeBases().get(0);
    try {
      return new Range(context.client().commit(base).id(), comparison.to(), false);
    } catch (MoraineException e) {
      if (!e.code().equals("PAST_RETENTION")) {
        throw e;
      }
      throw new Failure(
          e.code(),
          "The merge base of %s and %s, %s, is past retention"
              .formatted(range.from(), range.to(), Words.shortId(base)),
          "Compare them as they are: " + context.suggest("diff", range.from(), range.to()));
    }
  }
}
