package io.moraine.cli.merge;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.Subcommand;
import io.moraine.cli.output.Output;
import io.moraine.cli.ref.Position;
import io.moraine.cli.ref.RefActions;
import io.moraine.client.MoraineException;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import io.moraine.client.api.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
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
      "`--ours` and `--theirs` keep one side's whole table and discard the other side's changes to"
          + " it. Each may be repeated."
    },
    footer = {
      "moraine merge etl --into main --dry-run",
      "# Publish exactly the commit that was audited, then delete the branch",
      "moraine merge etl --into main --expected-source 3f2a9c1b7d4e -d",
      "# Bring main into the current branch, keeping this branch's orders",
      "moraine merge main --ours sales.orders"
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

  @Option(names = "--dry-run", description = "Say what would happen, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--ours",
      paramLabel = "TABLE",
      description = "Keep the target's version of this table, view or namespace.")
  List<String> ours = new ArrayList<>();

  @Option(
      names = "--theirs",
      paramLabel = "TABLE",
      description = "Take the source's version of this table, view or namespace.")
  List<String> theirs = new ArrayList<>();

  @Option(
      names = {"-m", "--message"},
      paramLabel = "TEXT",
      description = "The message of the merge commit.")
  @Nullable String message;

  @Option(
      names = {"-d", "--delete"},
      description = "Then delete the source branch, unless it has moved on meanwhile.")
  boolean delete;

  @Option(
      names = "--expected-target",
      paramLabel = "COMMIT",
      description = "Refuse, with exit code 3, unless the target is at this commit.")
  @Nullable String expectedTarget;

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
    MergeResult result = merge(request, context);
    Optional<Ref> deleted =
        delete && !dryRun ? deleteSource(request, result, context) : Optional.empty();

    Output output = context.output();
    var branches = new RefActions(context, RefType.BRANCH);
    output.result(
        new Merged(result, delete ? deleted.isPresent() : null),
        () -> {
          output.lines(MergeView.result(request, result));
          result.warnings().forEach(output::warning);
          deleted.map(branches::deleted).ifPresent(output::line);
          if (delete && dryRun) {
            output.line("Would delete branch ", request.source());
          }
        });
    deleted.ifPresent(ref -> branches.leave(ref, request.target()));
  }

  private MergeRequest request(Context context) {
    MergeRequest request = MergeRequest.of(context.revision(source), context.revision(into));
    if (request.source().equals(request.target())) {
      throw intoItself(request.source(), context);
    }
    for (String name : ours) {
      if (theirs.contains(name)) {
        throw Failure.usage(name + " is given to both --ours and --theirs", "Choose one side.");
      }
      request = request.withResolution(name, Side.OURS);
    }
    for (String name : theirs) {
      request = request.withResolution(name, Side.THEIRS);
    }
    request = dryRun ? request.asDryRun() : request;
    request = message == null ? request : request.withMessage(message);
    request = expectedTarget == null ? request : request.withExpectedTarget(expectedTarget);
    return expectedSource == null ? request : request.withExpectedSource(expectedSource);
  }

  private Failure intoItself(String branch, Context context) {
    String trunk = context.server().defaultBranch();
    return Failure.usage(
        "Cannot merge " + branch + " into itself" + (into == null ? ": it is the current ref" : ""),
        branch.equals(trunk)
            ? "Name the branch to merge it into with --into."
            : "To publish it: " + again(branch, trunk, context, List.of()));
  }

  private MergeResult merge(MergeRequest request, Context context) {
    try {
      return context.client().merge(request);
    } catch (MoraineException e) {
      if (e.conflicts().isEmpty()) {
        throw e;
      }
      Function<List<String>, String> retry =
          more -> again(request.source(), request.target(), context, more);
      throw new Failure(e.error(), MergeView.conflicts(request, e.conflicts(), retry));
    }
  }

  /** This command with more options. It keeps every guard, so that pasting it is as safe. */
  private String again(String from, String target, Context context, List<String> more) {
    List<String> words = new ArrayList<>(List.of("merge", from, "--into", target));
    BiConsumer<String, @Nullable String> option =
        (name, value) -> words.addAll(value == null ? List.of() : List.of(name, value));
    ours.forEach(name -> option.accept("--ours", name));
    theirs.forEach(name -> option.accept("--theirs", name));
    words.addAll(more);
    option.accept("-m", message);
    option.accept("--expected-target", expectedTarget);
    option.accept("--expected-source", expectedSource);
    words.addAll(dryRun ? List.of("--dry-run") : List.of());
    words.addAll(delete ? List.of("-d") : List.of());
    return context.suggest(words.toArray(new String[0]));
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
