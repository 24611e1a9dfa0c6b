package io.moraine.cli.history;

import io.moraine.cli.command.Context;
import io.moraine.cli.command.Failure;
import io.moraine.cli.output.Escapes;
import io.moraine.cli.output.Words;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Comparison;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * The line of commits that a branch itself went through.
 *
 * @param steps those after the start, the oldest first
 */
record FirstParents(String start, List<Commit> steps) {
  /** With three dots it starts at the newest commit of the line that FROM also has. */
  static FirstParents of(Range range, Context context) {
    MoraineClient client = context.client();
    Comparison comparison = client.compare(range.from(), range.to());
    if (comparison.behind() > 0 && !range.fromMergeBase()) {
      throw notBehind(range, comparison, context);
    }
    // Children come first, so a commit that both sides have is marked by the time it arrives.
    Set<String> shared = new HashSet<>(comparison.mergeBases());
    List<Commit> steps = new ArrayList<>();
    String next = comparison.to();
    Iterator<Commit> log = MoraineClient.all(page -> client.log(comparison.to(), page)).iterator();
    while (true) {
      Commit commit = log.next();
      boolean isShared = shared.remove(commit.id());
      if (isShared && commit.id().equals(next)) {
        break;
      } else if (isShared) {
        shared.addAll(commit.parents());
      } else if (commit.id().equals(next)) {
        steps.add(commit);
        next = commit.parents().get(0);
      }
    }
    if (!range.fromMergeBase() && !next.equals(comparison.from())) {
      throw new Failure(
          "INVALID_REQUEST",
          "%s was merged into %s, and is not one of its first parents"
              .formatted(range.from(), range.to()),
          "Start at %s, where the two parted, or compare their rows: %s"
              .formatted(
                  Words.shortId(next),
                  context.suggest("diff", range.from(), range.to(), "--rows")));
    }
    Collections.reverse(steps);
    return new FirstParents(next, steps);
  }

  String end() {
    return steps.isEmpty() ? start : steps.get(steps.size() - 1).id();
  }

  private static Failure notBehind(Range range, Comparison comparison, Context context) {
    return new Failure(
        "INVALID_REQUEST",
        "%s is not behind %s: it has %s that %s lacks"
            .formatted(
                range.from(), range.to(), Words.count(comparison.behind(), "commit"), range.to()),
        comparison.ahead() == 0
            ? "The older revision comes first."
            : "%s starts where the two parted. To compare their rows: %s"
                .formatted(
                    Escapes.shellWord(range.from() + "..." + range.to()),
                    context.suggest("diff", range.from(), range.to(), "--rows")));
  }
}
