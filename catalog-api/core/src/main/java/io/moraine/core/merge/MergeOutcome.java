package io.moraine.core.merge;

import io.moraine.versionstore.encoding.Hash;
import java.util.List;

/**
 * How a merge ended. A conflict is an answer, and lists every entry concerned.
 *
 * @param target the target's commit before the merge
 * @param head the target's commit now
 */
public record MergeOutcome(
    Status status,
    Hash source,
    Hash target,
    Hash head,
    List<MergeStep> steps,
    List<MergeConflict> conflicts) {

  /** The names are part of the API. */
  public enum Status {
    MERGED,
    ALREADY_MERGED,
    MERGEABLE,
    CONFLICTED
  }
}
