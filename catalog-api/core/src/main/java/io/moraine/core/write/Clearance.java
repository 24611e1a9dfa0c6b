package io.moraine.core.write;

import io.moraine.core.policy.Policies;
import io.moraine.core.policy.Protection;
import io.moraine.versionstore.graph.CommitInfo;
import io.moraine.versionstore.ref.Refs;
import org.jspecify.annotations.Nullable;

/**
 * The gate's leave to move a ref. It lapses when the policy changes.
 *
 * @param override the caller's reason, if the move needed one
 */
public record Clearance(Policies.Version policy, Protection protection, @Nullable String override) {
  /** The commit property that holds the reason of an override. */
  public static final String OVERRIDE_PROPERTY = "override";

  /** The refs, to be moved only while this leave lasts. */
  public Refs guarding(Refs refs) {
    return refs.guardedBy(policy.guard().toExpectation());
  }

  /** For the reflog of a move that makes no commit. */
  public CommitInfo describe(Caller caller, String message) {
    return CommitInfo.of(
        caller.name(),
        override == null ? message : "%s (override: %s)".formatted(message, override));
  }
}
