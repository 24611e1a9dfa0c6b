package io.moraine.core.merge;

import static java.util.Objects.requireNonNullElse;

import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.history.Divergence;
import io.moraine.format.diff.ChangeMessage;
import io.moraine.format.merge.ThreeWay;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.History;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Decides for one entry from its own change records. Those say exactly what each side has absorbed,
 * so repeated, back-and-forth and criss-cross merges need no special care.
 */
final class EntryMerger {
  private final History history;
  private final MergePlan plan;

  EntryMerger(History history, MergePlan plan) {
    this.history = history;
    this.plan = plan;
  }

  void merge(@Nullable Entry ours, Entry theirs) {
    if (ours == null) {
      take(null, theirs);
      return;
    }
    Divergence divergence = Divergence.between(ours, theirs, history);
    if (divergence.onlyTheirs().isEmpty()) {
      return;
    }
    if (divergence.onlyOurs().isEmpty() || ours.isSameStateAs(theirs)) {
      take(ours, theirs);
    } else if (!ours.isLive() || !theirs.isLive()) {
      conflict(
          ours,
          theirs,
          divergence,
          "dropped",
          ours.isLive()
              ? "was dropped on the source and changed on the target"
              : "was changed on the source and dropped on the target");
    } else if (ours.kind() == EntryKind.NAMESPACE) {
      mergeProperties(ours, theirs, divergence);
    } else {
      conflict(ours, theirs, divergence, "changed-on-both-sides", "was changed on both sides");
    }
  }

  /** Keeps one side's whole version; if that side has none, the entry ends up dropped. */
  void resolve(@Nullable Entry ours, @Nullable Entry theirs, MergeSide side) {
    Entry kept = side == MergeSide.OURS ? ours : theirs;
    Entry lost = side == MergeSide.OURS ? theirs : ours;
    List<ChangeRecord> discarded =
        lost == null
            ? List.of()
            : kept == null
                ? Divergence.wholeHistory(lost, history)
                : Divergence.between(lost, kept, history).onlyOurs();
    if (!discarded.isEmpty()) {
      MergeStep.Action action =
          side == MergeSide.OURS ? MergeStep.Action.OURS : MergeStep.Action.THEIRS;
      plan.add(
          new MergeStep(
              ours,
              theirs,
              action,
              requireNonNullElse(kept, lost).name(),
              kept == null ? Content.DROPPED : kept.content(),
              discarded));
    } else if (theirs != null) {
      merge(ours, theirs);
    }
  }

  private void take(@Nullable Entry ours, Entry theirs) {
    MergeStep.Action action =
        !theirs.isLive()
            ? MergeStep.Action.DROPPED
            : ours != null && ours.isLive() ? MergeStep.Action.TAKEN : MergeStep.Action.ADDED;
    plan.add(MergeStep.of(ours, theirs, action, theirs.name(), theirs.content()));
  }

  private void mergeProperties(Entry ours, Entry theirs, Divergence divergence) {
    List<Map<String, String>> bases =
        divergence.bases().stream()
            .map(base -> Entry.decode(base.change().value()))
            .map(base -> base.isLive() ? base.properties() : Map.<String, String>of())
            .toList();
    ThreeWay.MergedMap<String, String> merged =
        ThreeWay.maps(
            bases.isEmpty() ? List.of(Map.of()) : bases, ours.properties(), theirs.properties());
    if (merged.clashes().isEmpty()) {
      plan.add(
          MergeStep.of(
              ours,
              theirs,
              MergeStep.Action.COMBINED,
              ours.name(),
              new Content.Properties(merged.values())));
    } else {
      conflict(
          ours,
          theirs,
          divergence,
          "property",
          "has two different values for " + ChangeMessage.list(merged.clashes()));
    }
  }

  private void conflict(Entry ours, Entry theirs, Divergence divergence, String rule, String what) {
    Name name = ours.isLive() ? ours.name() : theirs.name();
    plan.add(
        new MergeConflict(
            ours.kind(),
            name,
            rule,
            "%s %s %s".formatted(ours.kind().title(), name, what),
            divergence.onlyOurs().get(0).commit(),
            divergence.onlyTheirs().get(0).commit(),
            "Keep one side's whole %s with --ours or --theirs, or make the change again on a new branch."
                .formatted(ours.kind())));
  }
}
