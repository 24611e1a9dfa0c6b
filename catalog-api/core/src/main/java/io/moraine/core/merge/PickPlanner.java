package io.moraine.core.merge;

import static java.util.Objects.requireNonNull;

import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.Lake;
import io.moraine.core.merge.MergeStep.Action;
import io.moraine.core.write.Provenance;
import io.moraine.format.merge.Isolation;
import io.moraine.format.merge.MergeInput.Purpose;
import io.moraine.format.merge.Rule;
import io.moraine.format.merge.TableConflict;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.History;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans doing one commit again on a draft, or undoing it. */
final class PickPlanner {
  private final History history;
  private final Purpose purpose;
  private final Isolation isolation;
  private final Workbench.Attempt attempt;
  private final Versions versions;

  PickPlanner(History history, Purpose purpose, Isolation isolation, Workbench.Attempt attempt) {
    this.history = history;
    this.purpose = purpose;
    this.isolation = isolation;
    this.attempt = attempt;
    this.versions = attempt.versions();
  }

  /** One task for each entry that the commit changed. */
  List<Runnable> tasks(Lake parent, Lake commit, Map<UUID, MergeSide> resolved) {
    List<Runnable> tasks = new ArrayList<>();
    for (UUID id : parent.changedIds(commit)) {
      Entry ours = attempt.draft().byId(id).orElse(null);
      Entry after = commit.byId(id).orElseThrow();
      Entry before =
          parent
              .byId(id)
              .orElse(new Entry(after.kind(), id, after.name(), after.change(), Content.DROPPED));
      MergeSide side = resolved.get(id);
      if (side == MergeSide.THEIRS) {
        tasks.add(
            () ->
                Restores.plan(
                    ours,
                    purpose == Purpose.REVERT ? before : after,
                    Action.THEIRS,
                    attempt,
                    history));
      } else if (side == null) {
        tasks.add(
            purpose == Purpose.REVERT
                ? () -> revert(requireNonNull(ours), before, after)
                : () -> pick(ours, before, after));
      }
    }
    return tasks;
  }

  private void pick(@Nullable Entry ours, Entry before, Entry after) {
    ChangeRecord change = history.changes().get(after.change());
    Provenance provenance =
        Provenance.of(Change.Kind.PICK, ours, null).withOrigin(Unshared.identityOf(change));
    if (ours == null) {
      if (after.isLive() && before.isLive()) {
        attempt
            .plan()
            .add(
                after,
                after.name(),
                new TableConflict(
                    Rule.DROPPED,
                    "The commit changes it, and the target does not have it",
                    null,
                    change.id()),
                purpose);
      } else if (after.isLive()) {
        attempt
            .plan()
            .add(
                new MergeStep(
                    null,
                    after,
                    Action.ADDED,
                    after.name(),
                    versions.whole(after, null, null),
                    provenance,
                    List.of()));
      }
      return;
    }
    Unshared unshared = Unshared.between(ours.change(), change.id(), history);
    if (unshared.theirs().contains(change)) {
      List<ChangeRecord> leftOut =
          Stream.concat(
                  unshared.leftOut().stream(),
                  unshared.theirs().stream().filter(other -> !other.equals(change)))
              .toList();
      combine(
          new Combination(
              purpose,
              ours,
              after,
              List.of(before),
              unshared,
              List.of(change),
              leftOut,
              provenance));
    }
  }

  private void revert(Entry ours, Entry before, Entry after) {
    ChangeRecord change = history.changes().get(after.change());
    Unshared later = Unshared.between(ours.change(), change.id(), history);
    // Anything after an earlier revert may have undone it. Then the rules must decide.
    boolean isReverted =
        later.ours().stream()
            .skip(Math.max(0, later.ours().size() - 1))
            .map(ChangeRecord::change)
            .anyMatch(
                other -> other.kind() == Change.Kind.REVERT && change.id().equals(other.origin()));
    if (!isReverted && !before.isSameStateAs(after)) {
      combine(
          new Combination(
              purpose,
              ours,
              before,
              List.of(after),
              later,
              List.of(change),
              List.of(),
              Provenance.of(Change.Kind.REVERT, ours, null).withOrigin(change.id())));
    }
  }

  private void combine(Combination pair) {
    new Combiner(pair, versions, attempt.plan(), isolation, /* chosen= */ null).combine();
  }
}
