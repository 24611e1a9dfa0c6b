package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Makes a branch's own commits again on top of a revision.
 *
 * @param target the branch that moves
 */
public record RebaseRequest(
    String onto,
    String target,
    @Nullable Boolean dryRun,
    @Nullable String expectedTarget,
    @Nullable IsolationLevel isolation) {

  public static RebaseRequest of(String onto, String target) {
    return new RebaseRequest(onto, target, null, null, null);
  }

  public RebaseRequest asDryRun() {
    return new RebaseRequest(onto, target, true, expectedTarget, isolation);
  }

  public RebaseRequest withExpectedTarget(String id) {
    return new RebaseRequest(onto, target, dryRun, id, isolation);
  }

  public RebaseRequest withIsolation(IsolationLevel level) {
    return new RebaseRequest(onto, target, dryRun, expectedTarget, level);
  }
}
