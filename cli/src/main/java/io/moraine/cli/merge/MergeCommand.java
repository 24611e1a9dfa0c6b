package io.moraine.cli.merge;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.MessageOption;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.cli.ref.Position;
import io.moraine.cli.ref.RefActions;
import io.moraine.client.MoraineException;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import io.moraine.client.api.ReplacedRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code moraine merge}. */
@Command(
    name = "merge",
    header = "Publish all changes of a revision to a branch, in one commit.",
    customSynopsis = "SOURCE [--into BRANCH] [OPTIONS]",
    description = {
      "Readers of the target see every table change at once, or none. If there are conflicts, all"
          + " are listed, nothing changes, and the exit code is 3.",
      "A table that only the source changed is taken. If both sides wrote to it, the source's"
          + " snapshots are replayed on top of the target's. The default isolation is partition.",
      "The result must pass the target's checks. Those that are SQL are run now, unless an audit"
          + " has passed them. If one fails or is pending, the exit code is 4.",
      "`--ours` and `--theirs` keep one side's whole table and discard the other side's changes to"
          + " it."
    },
    footer = {
      "moraine merge etl --into main --dry-run",
      "# Publish exactly the commit that was audited, then delete the branch",
      "moraine merge etl --into main --expected-source 3f2a9c1b7d4e -d",
      "# Bring main into the current branch, keeping this branch's orders",
      "moraine merge main --ours sales.orders",
      "# Refuse if main got rows for the day that etl overwrote",
      "moraine merge etl --replaces \"sales.orders:day='2026-12-25'\"",
      "# Refuse if the input from which etl computed its tables has changed",
      "moraine merge etl --require-unchanged sales.rates"
    })
public final class MergeCommand implements Subcommand {
  /** The result as JSON; {@code sourceDeleted} is there only with {@code -d}. */
  record Merged(@JsonUnwrapped MergeResult result, @Nullable Boolean sourceDeleted) {}

  @Parameters(paramLabel = "SOURCE")
  String source = "";

  @Option(
      names = "--into",
      paramLabel = "BRANCH",
      description = "The target. Default: the current ref.")
  @Nullable String into;

  @Mixin TargetOptions target = new TargetOptions();
  @Mixin IsolationOption isolation = new IsolationOption();
  @Mixin SideOptions sides = new SideOptions();
  @Mixin MessageOption message = new MessageOption();
  @Mixin CheckOptions checks = new CheckOptions();

  @Option(
      names = "--replaces",
      paramLabel = "TABLE[:FILTER]",
      description =
          "The source overwrote this table, or its rows that match an SQL condition: conflict if"
              + " the target added rows there. Repeatable.")
  List<String> replaces = new ArrayList<>();

  @Option(
      names = "--require-unchanged",
      paramLabel = "TABLE",
      description = "The source read this table: conflict if the target changed it. Repeatable.")
  List<String> requireUnchanged = new ArrayList<>();

  @Option(
      names = {"-d", "--delete"},
      description = "Then delete the source branch, unless it has moved on meanwhile.")
  boolean delete;

  @Option(
      names = "--expected-source",
      paramLabel = "COMMIT",
      description = "Refuse, with exit code 3, unless the source is at this commit.")
  @Nullable String expectedSource;

  @Override
  public void run(Context context) {
    MergeRequest request = request(context);
    if (delete) {
      checkDeletable(request.source(), context);
    }
    var report =
        new MergeReport(
            context,
            Wording.merge(request.source(), request.target()),
            target,
            again(request.source(), request.target()));
    MergeResult result = report.checked(checks, () -> context.client().merge(request));
    Optional<Ref> deleted =
        delete && !target.dryRun ? deleteSource(request, result, context) : Optional.empty();

    Output output = context.output();
    var branches = new RefActions(context, RefType.BRANCH);
    output.result(
        new Merged(result, delete ? deleted.isPresent() : null),
        () -> {
          report.print(result);
          deleted.map(branches::deleted).ifPresent(output::line);
          if (delete && target.dryRun) {
            output.line("Would delete branch ", request.source());
          }
        });
    deleted.ifPresent(ref -> branches.leave(ref, request.target()));
  }

  private MergeRequest request(Context context) {
    var request =
        new MergeRequest(
            context.revision(source),
            context.revision(into),
            target.dryRun,
            target.expected,
            expectedSource,
            isolation.level(),
            sides.resolutions(),
            replaces.stream().map(MergeCommand::replacedRows).toList(),
            requireUnchanged,
            message.text());
    if (request.source().equals(request.target())) {
      throw intoItself(request.source(), context);
    }
    return request;
  }

  /** Splits at the first colon outside backticks, as both a name and a time may hold one. */
  private static ReplacedRows replacedRows(String text) {
    boolean isQuoted = false;
    for (int at = 0; at < text.length(); at++) {
      isQuoted ^= text.charAt(at) == '`';
      if (text.charAt(at) == ':' && !isQuoted) {
        return new ReplacedRows(text.substring(0, at), text.substring(at + 1));
      }
    }
    return new ReplacedRows(text, null);
  }

  private Failure intoItself(String branch, Context context) {
    String trunk = context.server().defaultBranch();
    return Failure.usage(
        "Cannot merge " + branch + " into itself" + (into == null ? ": it is the current ref" : ""),
        branch.equals(trunk)
            ? "Name the branch to merge it into with --into."
            : "To publish it: " + again(branch, trunk).suggest(context));
  }

  private Arguments again(String from, String branch) {
    return new Arguments("merge", from, "--into", branch)
        .option("--isolation", isolation.name)
        .options("--replaces", replaces)
        .options("--require-unchanged", requireUnchanged)
        .option("-m", message.text())
        .option("--expected-source", expectedSource)
        .and(target.words())
        .flag("-d", delete)
        .and(sides.words());
  }

  private static void checkDeletable(String source, Context context) {
    if (!Position.find(context, source).type().equals("branch")) {
      throw Failure.usage("-d deletes a branch, and " + source + " is not one", "Leave out -d.");
    }
    if (source.equals(context.server().defaultBranch())) {
      throw Failure.usage("-d cannot delete " + source + ", the default branch", "Leave out -d.");
    }
  }

  /** Only warns on failure: a script that saw an error would take the merge for not done. */
  private static Optional<Ref> deleteSource(
      MergeRequest request, MergeResult result, Context context) {
    try {
      return Optional.of(
          context.client().deleteRef(RefType.BRANCH, request.source(), result.source()));
    } catch (MoraineException e) {
      String reason =
          e.code().equals("BRANCH_MOVED")
              ? "it has moved on since the commit that was merged"
              : e.error().message();
      context.output().warning("Did not delete ", request.source(), ": ", reason);
      return Optional.empty();
    }
  }
}
