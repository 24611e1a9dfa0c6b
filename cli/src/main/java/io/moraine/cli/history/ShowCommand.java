package io.moraine.cli.history;

import io.moraine.cli.audit.CheckView;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.cli.output.Style;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Diff;
import io.moraine.client.api.EntryDiff;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine show}. */
@Command(
    name = "show",
    header = "Show one commit, its checks and what it changed.",
    customSynopsis = "[REV] [OPTIONS]",
    description = "A merge is compared with its first parent, so this shows what it published.",
    footer = {"moraine show", "moraine show main~2 --stat"})
public final class ShowCommand implements Subcommand {
  /**
   * The result as JSON.
   *
   * @param changes absent if the parent is past retention
   */
  record Shown(
      Commit commit, @Nullable List<EntryDiff> changes, @Nullable List<CheckResult> checks) {}

  @Parameters(arity = "0..1", paramLabel = "REV")
  String revision = "HEAD";

  @Option(names = "--table", paramLabel = "TABLE", description = "Show only this table or view.")
  @Nullable String table;

  @Option(names = "--stat", description = "Show each table on one line.")
  boolean stat;

  @Override
  public void run(Context context) {
    Commit commit = context.client().commit(context.revision(revision));
    List<EntryDiff> changes =
        commit.parents().isEmpty()
            ? List.of()
            : Diffs.ifRetained(
                    () ->
                        Diffs.fetch(context.client(), commit.parents().get(0), commit.id(), table))
                .map(Diff::items)
                .orElse(null);
    List<CheckResult> checks = CommitChecks.fetch(context, commit.id());
    context
        .output()
        .result(
            new Shown(commit, changes, checks.isEmpty() ? null : checks),
            () -> print(commit, changes, checks, context));
  }

  private void print(
      Commit commit, @Nullable List<EntryDiff> changes, List<CheckResult> checks, Context context) {
    Output output = context.output();
    output.lines(CommitView.full(commit, new RefLabels(context)));
    if (!commit.properties().isEmpty()) {
      output.line();
      new TreeMap<>(commit.properties())
          .forEach((key, value) -> output.line("    ", Style.FAINT.of(key + ": " + value)));
    }
    if (!checks.isEmpty()) {
      output.line();
      CheckView.print(checks, output);
    }
    if (changes == null) {
      output.line();
      output.line("Its changes cannot be shown, since its parent is past retention.");
    } else if (!changes.isEmpty()) {
      output.line();
      output.lines(stat ? DiffView.summary(changes) : DiffView.details(changes));
    }
  }
}
