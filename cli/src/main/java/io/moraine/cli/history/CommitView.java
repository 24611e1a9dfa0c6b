package io.moraine.cli.history;

import io.moraine.cli.output.Line;
import io.moraine.cli.output.Style;
import io.moraine.cli.output.Words;
import io.moraine.client.api.Commit;
import java.util.ArrayList;
import java.util.List;

/** A commit as text. */
public final class CommitView {
  private CommitView() {}

  /** Id, subject, author and time on one line. */
  public static Line summary(Commit commit) {
    return Line.of(
        Words.commit(commit.id()),
        " ",
        Words.subject(commit.message()),
        " ",
        Style.FAINT.of("(" + commit.author() + ", " + Words.time(commit.time()) + ")"));
  }

  static Line oneLine(Commit commit, RefLabels labels) {
    return Line.of(
        Words.commit(commit.id()), labels.of(commit), " ", Words.subject(commit.message()));
  }

  static List<Line> full(Commit commit, RefLabels labels) {
    List<Line> lines = new ArrayList<>();
    lines.add(Line.of(Style.COMMIT.of("commit " + commit.id()), labels.of(commit)));
    if (commit.parents().size() > 1) {
      lines.add(
          Line.of(
              "Merge:  ", Line.join(" ", commit.parents().stream().map(Words::shortId).toList())));
    }
    lines.add(Line.of("Author: ", commit.author()));
    lines.add(Line.of("Date:   ", Words.time(commit.time())));
    lines.add(Line.EMPTY);
    commit.message().lines().forEach(l -> lines.add(l.isEmpty() ? Line.EMPTY : Line.of("    ", l)));
    return lines;
  }
}
