package io.moraine.cli.merge;

import static java.util.Objects.requireNonNullElse;

import io.moraine.cli.audit.CheckView;
import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.command.OverrideOption;
import io.moraine.cli.history.CommitView;
import io.moraine.cli.history.DiffView;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineException;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Conflict;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.MergedEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells how a merge, revert, cherry-pick, rebase or restore ended. */
final class MergeReport {
  private static final int MAX_SUGGESTED_NAMES = 10;

  private final Context context;
  private final Wording wording;
  private final boolean isDryRun;
  private final OverrideOption override;
  private final @Nullable Arguments again;

  /** For a command that cannot choose a side. */
  MergeReport(Context context, Wording wording, TargetOptions target) {
    this(context, wording, target, null);
  }

  /** {@code again} is the command as it was given, with every guard, so pasting it is as safe. */
  MergeReport(Context context, Wording wording, TargetOptions target, @Nullable Arguments again) {
    this.context = context;
    this.wording = wording;
    this.isDryRun = target.dryRun;
    this.override = target.override;
    this.again = again;
  }

  /** Makes the request, with the checks that it needs, and prints its result. */
  void run(CheckOptions checks, Supplier<MergeResult> request) {
    MergeResult result = checked(checks, request);
    context.output().result(result, () -> print(result));
  }

  MergeResult checked(CheckOptions checks, Supplier<MergeResult> request) {
    return attempt(() -> checks.on(wording.target(), context).publish(request));
  }

  /** Makes the request. Conflicts become a failure that lists them all, with the ways out. */
  <T> T attempt(Supplier<T> request) {
    context.heed(override);
    try {
      return request.get();
    } catch (MoraineException e) {
      if (e.conflicts().isEmpty()) {
        throw e;
      }
      List<MergedEntry> clean = requireNonNullElse(e.error().entries(), List.of());
      throw new Failure(e.error(), refusal(e.conflicts(), clean));
    }
  }

  void print(MergeResult result) {
    context.output().line(headline(result));
    context.output().lines(entries(result.entries()).lines());
    List<CheckResult> checks = result.checks();
    if (checks != null) {
      CheckView.print(checks, context.output());
      if (checks.stream().anyMatch(check -> check.status().blocks())) {
        context.output().warning("The checks are overridden: ", String.valueOf(override.reason()));
      }
    }
    result.warnings().forEach(context.output()::warning);
  }

  private Line headline(MergeResult result) {
    Line object = wording.object().apply(Words.commit(result.source()));
    Line head = Words.commit(result.commit());
    return switch (result.outcome()) {
      case "already-merged", "unchanged" -> Line.of(wording.nothingToDo());
      case "mergeable", "applicable" ->
          Line.of("Would ", wording.verb(), " ", object, "; ", wording.target(), " is at ", head);
      default -> Line.of(wording.pastVerb(), " ", object, " as ", head);
    };
  }

  static Grid entries(List<MergedEntry> entries) {
    Grid grid = new Grid().indented(2);
    for (MergedEntry entry : entries) {
      String previous = entry.previousName() == null ? "" : entry.previousName() + " -> ";
      grid.row(DiffView.verb(entry.action()), entry.kind(), previous + entry.name());
      for (Commit commit : entry.discarded()) {
        grid.row("", "", Line.of(Style.REMOVED.of("discards "), CommitView.summary(commit)));
      }
      int more = entry.discardedCount() - entry.discarded().size();
      if (more > 0) {
        grid.row("", "", Style.REMOVED.of("discards " + Words.count(more, "older commit")));
      }
    }
    return grid;
  }

  private List<Line> refusal(List<Conflict> conflicts, List<MergedEntry> clean) {
    List<Line> lines = new ArrayList<>();
    if (isDryRun) {
      Grid plan = entries(clean);
      conflicts.stream()
          .map(conflict -> List.of(conflict.kind(), conflict.name()))
          .distinct()
          .forEach(entry -> plan.row(Style.ERROR.of("conflict"), entry.get(0), entry.get(1)));
      lines.addAll(plan.lines());
    }
    for (Conflict conflict : conflicts) {
      lines.add(Line.EMPTY);
      lines.add(
          Line.of(
              conflict.kind(), " ", Style.STRONG.of(conflict.name()), " [", conflict.rule(), "]"));
      lines.add(Line.of("  ", conflict.message()));
      Grid sides = new Grid().indented(2);
      side(sides, wording.ours(), conflict.ours());
      side(sides, wording.theirs(), conflict.theirs());
      lines.addAll(sides.lines());
      lines.add(Line.of("  ", conflict.hint()));
    }
    lines.add(Line.EMPTY);
    lines.add(Line.of("Nothing changed on ", wording.target(), "."));
    lines.addAll(wayOut(conflicts, "--ours", wording.ours()));
    lines.addAll(wayOut(conflicts, "--theirs", wording.theirs()));
    return lines;
  }

  private static void side(Grid grid, Wording.Party party, @Nullable Commit commit) {
    if (commit != null) {
      grid.row(party.label(), CommitView.summary(commit));
    }
  }

  /** Not every rule yields to either side: the server's hints name the options that do. */
  private List<Line> wayOut(List<Conflict> conflicts, String option, Wording.Party party) {
    List<String> names = conflicts.stream().map(Conflict::name).distinct().toList();
    if (again == null
        || names.size() > MAX_SUGGESTED_NAMES
        || !conflicts.stream().allMatch(conflict -> conflict.hint().contains(option))) {
      return List.of();
    }
    return List.of(
        Line.of(Style.HINT.of("hint:"), " ", party.wayOut()),
        Line.of("  ", again.options(option, names).suggest(context)));
  }
}
