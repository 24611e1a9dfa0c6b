package io.moraine.versionstore.commit;

import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.tree.Edit;
import java.util.List;

/**
 * Edits to apply on top of whatever the branch's head is when the preconditions hold.
 *
 * @param mergedParents the parents after the head
 * @param changes each one's predecessors must have been made by ancestors of the new commit
 */
public record CommitRequest(
    CommitInfo info,
    List<Precondition> preconditions,
    List<Edit> edits,
    List<Hash> mergedParents,
    List<Change> changes,
    List<RecordUpdate> records) {

  public static CommitRequest of(
      CommitInfo info, List<Precondition> preconditions, List<Edit> edits) {
    return new CommitRequest(info, preconditions, edits, List.of(), List.of(), List.of());
  }
}
