package io.moraine.cli.merge;

import io.moraine.cli.history.CommitView;
import io.moraine.cli.output.Grid;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Conflict;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.MergedEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The outcome of a merge as text. */
final class MergeView {
  private static final int MAX_SUGGESTED_NAMES = 10;

  private MergeView() {}

  static List<Line> result(MergeRequest request, MergeResult result) {
    Line target = Style.BRANCH.of(request.target());
    Line merge = Line.of(request.source(), " (", Words.commit(result.source()), ") into ", target);
    List<Line> lines = new ArrayList<>();
    lines.add(
        switch (result.outcome()) {
          case "already-merged" ->
              Line.of("Already up to date: ", target, " has every commit of ", request.source());
          case "mergeable" ->
              Line.of("Would merge ", merge, " (", Words.commit(result.target()), ")");
          default -> Line.of("Merged ", merge, " as ", Words.commit(result.commit()));
        });
    Grid grid = new Grid().indented(2);
    for (MergedEntry entry : result.entries()) {
      String previous = entry.previousName() == null ? "" : entry.previousName() + " -> ";
      grid.row(action(entry), entry.kind(), previous + entry.name());
      for (Commit commit : entry.discarded()) {
        grid.row("", "", Line.of(Style.REMOVED.of("discards "), CommitView.summary(commit)));
      }
      int more = entry.discardedCount() - entry.discarded().size();
      if (more > 0) {
        grid.row("", "", Style.REMOVED.of("discards " + Words.count(more, "older commit")));
      }
    }
    lines.addAll(grid.lines());
    return lines;
  }

  /**
   * Every conflict, then the commands that get past them.
   *
   * @param retry gives the same merge with more options
   */
  static List<Line> conflicts(
      MergeRequest request, List<Conflict> conflicts, Function<List<String>, String> retry) {
    List<Line> lines = new ArrayList<>();
    for (Conflict conflict : conflicts) {
      lines.add(Line.EMPTY);
      lines.add(
          Line.of(
              conflict.kind(), " ", Style.STRONG.of(conflict.name()), " [", conflict.rule(), "]"));
      lines.add(Line.of("  ", conflict.message()));
      Grid sides = new Grid().indented(2);
      side(sides, "ours (" + request.target() + ")", conflict.ours());
      side(sides, "theirs (" + request.source() + ")", conflict.theirs());
      lines.addAll(sides.lines());
      lines.add(Line.of("  ", conflict.hint()));
    }
    lines.add(Line.EMPTY);
    lines.add(Line.of("Nothing changed on ", request.target(), "."));
    lines.addAll(wayOut(conflicts, "--ours", "To keep what " + request.target() + " has:", retry));
    lines.addAll(
        wayOut(conflicts, "--theirs", "To take what " + request.source() + " has:", retry));
    return lines;
  }

  /** Not every rule yields to either side: the server's hints name the options that do. */
  private static List<Line> wayOut(
      List<Conflict> conflicts, String side, String title, Function<List<String>, String> retry) {
    List<String> names = conflicts.stream().map(Conflict::name).distinct().toList();
    if (names.size() > MAX_SUGGESTED_NAMES
        || !conflicts.stream().allMatch(conflict -> conflict.hint().contains(side))) {
      return List.of();
    }
    List<String> options = names.stream().flatMap(name -> Stream.of(side, name)).toList();
    return List.of(
        Line.of(Style.HINT.of("hint:"), " ", title), Line.of("  ", retry.apply(options)));
  }

  private static Line action(MergedEntry entry) {
    return switch (entry.action()) {
      case "added" -> Style.ADDED.of("added");
      case "dropped" -> Style.REMOVED.of("dropped");
      case "taken" -> Style.CHANGED.of("updated");
      default -> Style.CHANGED.of(entry.action());
    };
  }

  private static void side(Grid grid, String name, @Nullable Commit commit) {
    if (commit != null) {
      grid.row(name, CommitView.summary(commit));
    }
  }
}
