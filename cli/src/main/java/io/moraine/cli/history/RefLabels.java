package io.moraine.cli.history;

import io.moraine.cli.command.Context;
import io.moraine.cli.output.Line;
import io.moraine.cli.output.Style;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The branches and tags that point at each commit, as in {@code (HEAD -> etl, tag: v1)}. */
final class RefLabels {
  private final Map<String, List<Line>> byCommit = new HashMap<>();

  RefLabels(Context context) {
    String current = context.currentRef().name();
    MoraineClient.<Ref>all(context.client()::refs).forEach(ref -> add(ref, current));
  }

  /** Nothing, or the labels with a space before them. */
  Line of(Commit commit) {
    List<Line> labels = byCommit.get(commit.id());
    return labels == null ? Line.EMPTY : Line.of(" (", Line.join(", ", labels), ")");
  }

  private void add(Ref ref, String current) {
    List<Line> labels = byCommit.computeIfAbsent(ref.commit(), commit -> new ArrayList<>());
    Line label =
        ref.type() == RefType.TAG
            ? Style.TAG.of("tag: " + ref.name())
            : Style.BRANCH.of(ref.name());
    if (ref.name().equals(current)) {
      labels.add(0, Line.of(Style.HINT.of("HEAD -> "), label));
    } else {
      labels.add(label);
    }
  }
}
