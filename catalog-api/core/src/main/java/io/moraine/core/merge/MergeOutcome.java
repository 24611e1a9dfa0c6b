package io.moraine.core.merge;

import io.moraine.core.audit.Verdict;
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
    List<String> warnings,
    Verdict verdict) {

  /** What became of the target. */
  public enum Status {
    MERGED,
    /** There was nothing to do. */
    ALREADY_MERGED,
    /** A dry run found no conflict. */
    MERGEABLE,
    CONFLICTED,
    /** A check has failed or is pending. */
    REFUSED
  }

  MergeOutcome landed(Hash before, Hash after) {
    return new MergeOutcome(
        Status.MERGED, source, before, after, steps, conflicts, warnings, verdict);
  }

  MergeOutcome judged(Verdict checked) {
    return new MergeOutcome(
        checked.refuses() ? Status.REFUSED : status,
        source,
        target,
        head,
        steps,
        conflicts,
        warnings,
        checked);
  }
}
