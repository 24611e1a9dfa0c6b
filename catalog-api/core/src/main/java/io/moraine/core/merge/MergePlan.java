package io.moraine.core.merge;

import io.moraine.core.access.Scope;
import io.moraine.core.audit.Verdict;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Name;
import io.moraine.format.merge.MergeInput.Purpose;
import io.moraine.format.merge.TableConflict;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.History;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps of one commit, with conflicts and warnings. Several threads may add to it. */
final class MergePlan {
  private final History history;
  private final Map<UUID, MergeStep> steps = new HashMap<>();
  private final List<MergeConflict> conflicts = new ArrayList<>();
  private final List<Entry> contested = new ArrayList<>();
  private final Set<Warning> warnings = new TreeSet<>(Comparator.comparing(Warning::toString));

  private record Warning(Name table, String message) {
    @Override
    public String toString() {
      return table + ": " + message;
    }
  }

  MergePlan(History history) {
    this.history = history;
  }

  synchronized void add(MergeStep step) {
    steps.put(step.id(), step);
  }

  synchronized void add(MergeConflict conflict) {
    conflicts.add(conflict);
  }

  /** Where a conflict lies between definitions and no two changes, it names each side's latest. */
  void add(Entry entry, Name name, TableConflict conflict, Combination pair) {
    synchronized (this) {
      Stream.of(pair.ours(), pair.theirs()).filter(Entry::isLive).forEach(contested::add);
    }
    if (pair.purpose() == Purpose.PICK
        && pair.leftOut().stream().anyMatch(earlier -> earlier.id().equals(conflict.ours()))) {
      add(
          new MergeConflict(
              entry.kind(),
              name,
              conflict.rule(),
              conflict.message(),
              commitOf(conflict.ours()),
              commitOf(conflict.theirs()),
              WaysOut.PICK_EARLIER));
      return;
    }
    List<ChangeRecord> unseen =
        pair.unshared().ours().isEmpty() ? pair.leftOut() : pair.unshared().ours();
    add(
        entry,
        name,
        new TableConflict(
            conflict.rule(),
            conflict.message(),
            orLatest(conflict.ours(), unseen),
            orLatest(conflict.theirs(), pair.incoming())),
        pair.purpose());
  }

  void add(Entry entry, Name name, TableConflict conflict, Purpose purpose) {
    String message =
        purpose == Purpose.REVERT
            ? conflict.message().replace("he source", "he revert")
            : conflict.message();
    add(
        new MergeConflict(
            entry.kind(),
            name,
            conflict.rule(),
            message,
            commitOf(conflict.ours()),
            commitOf(conflict.theirs()),
            WaysOut.of(conflict.rule(), purpose, entry.kind())));
  }

  /** Takes in a later commit's plan, for a report on both. */
  synchronized void addAll(MergePlan later) {
    later
        .steps()
        .forEach(
            step ->
                steps.merge(
                    step.id(),
                    step,
                    (first, last) ->
                        new MergeStep(
                            first.ours(),
                            last.theirs(),
                            first.wasLive() || !last.isLive() ? last.action() : first.action(),
                            last.name(),
                            last.next(),
                            last.provenance(),
                            List.of())));
    conflicts.addAll(later.conflicts);
    contested.addAll(later.contested);
    warnings.addAll(later.warnings);
  }

  synchronized void warn(Name name, List<String> messages) {
    messages.forEach(message -> warnings.add(new Warning(name, message)));
  }

  synchronized Optional<MergeStep> stepOf(UUID id) {
    return Optional.ofNullable(steps.get(id));
  }

  /** In the order of names. */
  synchronized List<MergeStep> steps() {
    return steps.values().stream().sorted(Comparator.comparing(MergePlan::keyOf)).toList();
  }

  synchronized List<MergeConflict> conflicts() {
    return List.copyOf(conflicts);
  }

  /** Both sides' live versions of the entries that could not be combined. */
  synchronized List<Entry> contested() {
    return List.copyOf(contested);
  }

  synchronized boolean hasConflicts() {
    return !conflicts.isEmpty();
  }

  @Nullable Hash commitOf(@Nullable UUID change) {
    return change == null ? null : history.changes().get(change).commit();
  }

  /**
   * The outcome so far, listing the steps in scope that a person would see and that are not in
   * conflict.
   */
  synchronized MergeOutcome toOutcome(
      MergeOutcome.Status unlessConflicted, Hash source, Hash target, Scope scope) {
    Function<MergeConflict, Bytes> conflictKey =
        conflict -> Keys.ofName(conflict.kind(), conflict.name());
    Set<Bytes> inConflict = conflicts.stream().map(conflictKey).collect(Collectors.toSet());
    return new MergeOutcome(
        conflicts.isEmpty() ? unlessConflicted : MergeOutcome.Status.CONFLICTED,
        source,
        target,
        target,
        steps().stream()
            .filter(
                step ->
                    step.action() != MergeStep.Action.UNCHANGED
                        && !inConflict.contains(keyOf(step))
                        && scope.covers(step.kind(), step.name()))
            .map(step -> step.seenIn(scope))
            .toList(),
        conflicts.stream()
            .sorted(Comparator.comparing(conflictKey).thenComparing(MergeConflict::rule))
            .toList(),
        warnings.stream()
            .filter(warning -> scope.covers(EntryKind.TABLE, warning.table()))
            .map(Warning::toString)
            .toList(),
        Verdict.NONE);
  }

  private static Bytes keyOf(MergeStep step) {
    return Keys.ofName(step.kind(), step.name());
  }

  private static @Nullable UUID orLatest(@Nullable UUID change, List<ChangeRecord> changes) {
    return change != null || changes.isEmpty() ? change : changes.get(changes.size() - 1).id();
  }
}
