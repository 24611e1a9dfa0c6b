package io.moraine.format.merge;

import static java.util.Objects.requireNonNull;

import io.moraine.format.diff.FileDelta;
import io.moraine.format.diff.Manifests;
import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.WarehouseException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/**
 * Takes the source's snapshots as they are. That is right only where they continue from the
 * target's current one: anything else would strand a stream that is reading there.
 */
final class Reuse {
  private final MergeInput input;
  private final TableMetadata ours;
  private final TableMetadata theirs;
  private final MergedTable table;

  Reuse(MergeInput input, MergedTable table) {
    this.input = input;
    this.ours = input.ours().head();
    this.theirs = input.theirs().head();
    this.table = table;
  }

  /** Moves the table to the source's current snapshot, or returns false and changes nothing. */
  boolean fastForward(Steps theirSteps, FileIO io) {
    Long from = idOf(ours.currentSnapshot());
    Long to = idOf(theirs.currentSnapshot());
    Map<Long, SnapshotAt> known = new HashMap<>();
    theirSteps.list().stream()
        .filter(step -> step.kind() == Step.Kind.SNAPSHOT)
        .forEach(step -> known.put(idOf(step.to().snapshot()), step.to()));
    theirs
        .snapshots()
        .forEach(snapshot -> known.put(snapshot.snapshotId(), new SnapshotAt(theirs, snapshot)));
    Deque<SnapshotAt> line = new ArrayDeque<>();
    for (Long id = to; !Objects.equals(id, from); ) {
      SnapshotAt next = known.remove(id);
      if (next == null || !fits(next)) {
        return false;
      }
      line.addFirst(next);
      id = requireNonNull(next.snapshot()).parentId();
    }
    if (!line.isEmpty()) {
      checkReadable(io);
    }
    // What the source expired is brought back for the target's incremental readers, if it is whole.
    line.stream()
        .filter(
            state ->
                theirs.snapshot(requireNonNull(state.snapshot()).snapshotId()) != null
                    || exists(state, io))
        .forEach(table::adopt);
    if (to != null) {
      table.setCurrent(to);
    }
    return true;
  }

  /** Reads the manifests that the target would gain, so that a damaged one is not published. */
  private void checkReadable(FileIO io) {
    try {
      FileDelta.between(
          new Manifests(io, ours.specsById()),
          ours.currentSnapshot(),
          new Manifests(io, theirs.specsById()),
          theirs.currentSnapshot());
    } catch (WarehouseException e) {
      // Engines may keep files where the server must not look, and reuse needs nothing from them.
      if (!(e.getCause() instanceof LocationRefusedException)) {
        throw e;
      }
    }
  }

  /**
   * Takes the source's staged snapshots and those of its table refs; returns how many do not fit.
   */
  long adoptSideSnapshots() {
    Set<Long> onMain =
        new HashSet<>(
            Steps.ancestry(List.of(theirs), idOf(theirs.currentSnapshot()), null).keySet());
    theirs.snapshotLog().forEach(entry -> onMain.add(entry.snapshotId()));
    long left = 0;
    for (Snapshot snapshot : theirs.snapshots()) {
      long id = snapshot.snapshotId();
      if (table.has(id)) {
        continue;
      }
      SnapshotAt state = new SnapshotAt(theirs, snapshot);
      List<String> refs =
          theirs.refs().keySet().stream()
              .filter(
                  name ->
                      theirs.ref(name).snapshotId() == id && !name.equals(SnapshotRef.MAIN_BRANCH))
              .toList();
      if (input.bases().stream().anyMatch(base -> base.snapshot(id) != null)) {
        if (refs.stream().anyMatch(this::isSetBySource)
            && wasOnTarget(id)
            && hasSameLayouts(theirs)) {
          table.adopt(state);
        }
      } else if ((!onMain.contains(id) || !refs.isEmpty())
          && fits(state)
          && (snapshot.parentId() == null || table.has(snapshot.parentId()))) {
        table.adopt(state);
      } else if (!onMain.contains(id)) {
        left++;
      }
    }
    return left;
  }

  private boolean isSetBySource(String ref) {
    return input.bases().stream().noneMatch(base -> theirs.ref(ref).equals(base.ref(ref)));
  }

  /** Whether the target expired the snapshot, and did not get it as a replay under another id. */
  private boolean wasOnTarget(long snapshotId) {
    return input.ours().changes().stream()
        .anyMatch(change -> change.before().metadata().get().snapshot(snapshotId) != null);
  }

  /** Whether the snapshot's ids and numbers are free on the target, or mean the same there. */
  private boolean fits(SnapshotAt state) {
    Snapshot snapshot = requireNonNull(state.snapshot());
    if (table.has(snapshot.snapshotId())) {
      return true;
    }
    TableMetadata merged = table.definitions();
    return (merged.formatVersion() == 1
            || snapshot.sequenceNumber() > ours.lastSequenceNumber()
            || (snapshot.sequenceNumber() == 0 && ours.formatVersion() == 1))
        && (snapshot.firstRowId() == null
            ? ours.formatVersion() < 3
            : snapshot.firstRowId() >= ours.nextRowId())
        && hasSameLayouts(state.home());
  }

  private boolean hasSameLayouts(TableMetadata home) {
    TableMetadata merged = table.definitions();
    return home.specs().stream().allMatch(spec -> spec.equals(merged.spec(spec.specId())))
        && home.sortOrders().stream()
            .allMatch(order -> order.equals(merged.sortOrdersById().get(order.orderId())));
  }

  private static boolean exists(SnapshotAt state, FileIO io) {
    String list = requireNonNull(state.snapshot()).manifestListLocation();
    return list != null && io.newInputFile(list).exists();
  }

  private static @Nullable Long idOf(@Nullable Snapshot snapshot) {
    return snapshot == null ? null : snapshot.snapshotId();
  }
}
