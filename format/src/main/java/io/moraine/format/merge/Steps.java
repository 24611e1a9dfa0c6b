package io.moraine.format.merge;

import static java.util.Objects.requireNonNull;

import io.moraine.format.metadata.Totals;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What a side's changes did to the rows, in order.
 *
 * @param replacedBy a change that cut the table off from its earlier snapshots, if there is one
 */
record Steps(List<Step> list, Optional<UUID> replacedBy) {

  static final Steps NONE = new Steps(List.of(), Optional.empty());

  static Steps of(List<TableChange> changes, TableMetadata head) {
    List<Step> steps = new ArrayList<>();
    for (TableChange change : changes) {
      if (!Objects.equals(change.before().snapshotId(), change.after().snapshotId())
          && !add(change, head, steps)) {
        return new Steps(steps, Optional.of(change.id()));
      }
    }
    return new Steps(steps, Optional.empty());
  }

  boolean changesRows() {
    return replacedBy.isPresent() || !list.stream().allMatch(Step::isCompaction);
  }

  /** Whether rows may have been written while a schema had this field. */
  boolean mayHaveWritten(int fieldId) {
    return list.stream()
        .anyMatch(step -> step.mayWriteRows() && step.to().schema().findField(fieldId) != null);
  }

  boolean mayHaveWritten() {
    return list.stream().anyMatch(Step::mayWriteRows);
  }

  private static boolean add(TableChange change, TableMetadata head, List<Step> steps) {
    Long from = change.before().snapshotId();
    Long to = change.after().snapshotId();
    if (change.isInverse()) {
      TableMetadata undone = change.before().metadata().get();
      steps.add(
          new Step(
              change.id(),
              SnapshotAt.current(undone),
              SnapshotAt.current(change.after().metadata().get()),
              Step.Kind.INVERSE));
      // The undoing of a replace is one too.
      return add(
          new TableChange(
              change.id(), /* before= */ change.after(), /* after= */ change.before(), false),
          undone,
          new ArrayList<>());
    }
    if (addForward(change.id(), List.of(head), from, to, steps)) {
      return true;
    }
    List<TableMetadata> homes =
        List.of(change.after().metadata().get(), change.before().metadata().get());
    if (addForward(change.id(), homes, from, to, steps)) {
      return true;
    }
    Set<Long> kept = ancestry(homes, to, null).keySet();
    Map<Long, SnapshotAt> left = ancestry(homes, from, null);
    Optional<Long> fork = left.keySet().stream().filter(kept::contains).findFirst();
    if (fork.isEmpty()) {
      return false;
    }
    Set<Long> undone = ancestry(homes, from, fork.get()).keySet();
    Function<Step, Long> madeId =
        step ->
            step.kind() == Step.Kind.SNAPSHOT
                ? requireNonNull(step.to().snapshot()).snapshotId()
                : -1L;
    if (steps.stream().map(madeId).collect(Collectors.toSet()).containsAll(undone)) {
      // The other side never saw these snapshots, and now never needs to.
      steps.removeIf(step -> undone.contains(madeId.apply(step)));
    } else {
      steps.add(
          new Step(
              change.id(),
              requireNonNull(left.get(from)),
              requireNonNull(left.get(fork.get())),
              Step.Kind.ROLLBACK));
    }
    return addForward(change.id(), homes, fork.get(), to, steps);
  }

  /** Adds a step for each snapshot between two, if the homes know an unbroken line of them. */
  private static boolean addForward(
      UUID change,
      List<TableMetadata> homes,
      @Nullable Long from,
      @Nullable Long to,
      List<Step> steps) {
    List<SnapshotAt> line = new ArrayList<>(ancestry(homes, to, from).values());
    Collections.reverse(line);
    Long reached = line.isEmpty() ? to : requireNonNull(line.get(0).snapshot()).parentId();
    Optional<SnapshotAt> start =
        from == null ? Optional.of(new SnapshotAt(homes.get(0), null)) : find(homes, from);
    if (!Objects.equals(reached, from) || start.isEmpty()) {
      return false;
    }
    if (from == null && !line.isEmpty() && hidesItsPast(requireNonNull(line.get(0).snapshot()))) {
      return false;
    }
    SnapshotAt previous = start.get();
    for (SnapshotAt next : line) {
      steps.add(new Step(change, previous, next, Step.Kind.SNAPSHOT));
      previous = next;
    }
    return true;
  }

  /**
   * Nessie's REST catalog keeps one snapshot of a table, without a parent. Replayed as one step,
   * its deletes would no longer apply to the rows that were written before them.
   */
  private static boolean hidesItsPast(Snapshot first) {
    Long deleteFiles = Totals.count(first, SnapshotSummary.TOTAL_DELETE_FILES_PROP);
    Long dataFiles = Totals.count(first, SnapshotSummary.TOTAL_DATA_FILES_PROP);
    return first.sequenceNumber() > 1
        && deleteFiles != null
        && deleteFiles > 0
        && !(deleteFiles.equals(Totals.count(first, SnapshotSummary.ADDED_DELETE_FILES_PROP))
            && Objects.equals(dataFiles, Totals.count(first, SnapshotSummary.ADDED_FILES_PROP)));
  }

  /** A snapshot and its known ancestors, the newest first, up to but without {@code stop}. */
  static Map<Long, SnapshotAt> ancestry(
      List<TableMetadata> homes, @Nullable Long start, @Nullable Long stop) {
    Map<Long, SnapshotAt> line = new LinkedHashMap<>();
    for (Long id = start; id != null && !id.equals(stop) && !line.containsKey(id); ) {
      Optional<SnapshotAt> found = find(homes, id);
      if (found.isEmpty()) {
        break;
      }
      line.put(id, found.get());
      id = requireNonNull(found.get().snapshot()).parentId();
    }
    return line;
  }

  private static Optional<SnapshotAt> find(List<TableMetadata> homes, long id) {
    return homes.stream()
        .filter(home -> home.snapshot(id) != null)
        .findFirst()
        .map(home -> new SnapshotAt(home, home.snapshot(id)));
  }
}
