package io.moraine.core.merge;

import io.moraine.versionstore.encoding.Hash;
import java.util.List;

/**
 * How a merge, revert, pick, rebase or restore ended. A conflict is an answer, and lists every
 * entry concerned.
 *
 * @param target the target's commit before
 * @param head the target's commit now
 */
public record MergeOutcome(
    Status status,
    Hash source,
    Hash target,
    Hash head,
    List<MergeStep> steps,
    List<MergeConflict> conflicts,
    List<String> warnings) {

  /** What became of the target. */
  public enum Status {
    MERGED,
    /** There was nothing to do. */
    ALREADY_MERGED,
    /** A dry run found no conflict. */
    MERGEABLE,
    CONFLICTED
  }

  MergeOutcome landed(Hash before, Hash after) {
    return new MergeOutcome(Status.MERGED, source, before, after, steps, conflicts, warnings);
  }
}
