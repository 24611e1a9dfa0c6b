package io.moraine.core.merge;

import io.moraine.core.entry.Entry;
import io.moraine.core.write.Provenance;
import io.moraine.format.merge.MergeInput.Purpose;
import io.moraine.versionstore.graph.ChangeRecord;
import java.util.List;

/**
 * One entry's two versions, to be made into one.
 *
 * @param theirs the source's version; for a pick the one after the commit, for a revert before it
 * @param bases the versions from which names and definitions are merged three-way
 * @param incoming the changes to apply or, for a revert, to undo; the oldest first
 * @param leftOut changes that those build on, and that the target neither has nor gets
 */
record Combination(
    Purpose purpose,
    Entry ours,
    Entry theirs,
    List<Entry> bases,
    Unshared unshared,
    List<ChangeRecord> incoming,
    List<ChangeRecord> leftOut,
    Provenance provenance) {

  /** Whether the source's version is the target's with the incoming changes and nothing else. */
  boolean isFastForward() {
    return unshared.onlyTheirsChanged() && (purpose == Purpose.MERGE || leftOut.isEmpty());
  }
}
