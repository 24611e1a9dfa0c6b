package io.moraine.cli.history;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.MaxCount;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Output;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Comparison;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine log}. */
@Command(
    name = "log",
    header = "Show the history of a revision or of one table.",
    customSynopsis = {"[REV] [OPTIONS]", "FROM..TO [OPTIONS]"},
    description =
        "The newest commit comes first. FROM..TO shows the commits that TO has and FROM does not.",
    footer = {
      "moraine log --graph --oneline",
      "moraine log main --table sales.orders -n 5",
      "# What is on etl and not yet on main",
      "moraine log main..etl"
    })
public final class LogCommand implements Subcommand {
  @Parameters(arity = "0..1", paramLabel = "REV")
  String revision = "HEAD";

  @Option(names = "--graph", description = "Draw how branches forked and merged.")
  boolean graph;

  @Option(names = "--oneline", description = "Show each commit on one line.")
  boolean oneLine;

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "Show only the commits that changed this table or view, across its renames.")
  @Nullable String table;

  @Mixin MaxCount maxCount = new MaxCount();

  @Override
  public void run(Context context) {
    Stream<Commit> commits = commits(context);
    Output output = context.output();
    if (output.isJson()) {
      output.results(commits, commit -> {});
    } else {
      output.results(commits, new Printer(output, new RefLabels(context))::print);
    }
  }

  private Stream<Commit> commits(Context context) {
    MoraineClient client = context.client();
    Optional<Range> range = Range.parse(revision, context);
    String name = table;
    if (name != null && (graph || range.isPresent())) {
      throw Failure.usage(
          "--table cannot be combined with " + (graph ? "--graph" : "a range"),
          "A table's history leaves out the commits that connect its own.");
    }
    if (range.isPresent()) {
      return maxCount.limit(between(range.get(), context));
    }
    String start = context.revision(revision);
    return maxCount.fetch(
        page -> name == null ? client.log(start, page) : client.tableLog(start, name, page));
  }

  private static Stream<Commit> between(Range range, Context context) {
    if (range.fromMergeBase()) {
      throw Failure.usage(
          "A range of commits has two dots",
          "Try: " + context.suggest("log", range.from() + ".." + range.to()));
    }
    Comparison comparison = context.client().compare(range.from(), range.to());
    // Children come first, so a commit that both sides have is marked by the time it arrives.
    Set<String> shared = new HashSet<>(comparison.mergeBases());
    Predicate<Commit> onlyOnOneSide =
        commit -> {
          if (!shared.remove(commit.id())) {
            return true;
          }
          shared.addAll(commit.parents());
          return false;
        };
    return MoraineClient.all(page -> context.client().log(comparison.to(), page))
        .filter(onlyOnOneSide)
        .limit(comparison.ahead());
  }

  private final class Printer {
    private final Output output;
    private final RefLabels labels;
    private final Graph lanes = new Graph();
    private List<Line> gap = List.of();

    Printer(Output output, RefLabels labels) {
      this.output = output;
      this.labels = labels;
    }

    void print(Commit commit) {
      List<Line> text = new ArrayList<>();
      if (oneLine) {
        text.add(CommitView.oneLine(commit, labels));
      } else {
        text.addAll(CommitView.full(commit, labels));
        text.add(Line.EMPTY);
      }
      List<Line> lines = graph ? lanes.draw(commit.id(), commit.parents(), text) : text;
      // What follows a commit's last words is printed only if another commit comes.
      int end = oneLine ? 1 : text.size() - 1;
      output.lines(gap);
      output.lines(lines.subList(0, end));
      gap = lines.subList(end, lines.size());
    }
  }
}
