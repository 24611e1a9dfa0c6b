package io.moraine.client.api;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reverts or cherry-picks one commit on a branch.
 *
 * @param commit any revision
 * @param isolation when absent, {@code snapshot} for a revert and {@code partition} for a pick
 * @param resolutions by name: {@code ours} leaves a table alone, and {@code theirs} sets it, whole,
 *     to its version before the reverted commit or after the picked one
 */
public record PickRequest(
    String commit,
    String target,
    @Nullable Boolean dryRun,
    @Nullable String expectedTarget,
    @Nullable IsolationLevel isolation,
    @Nullable Map<String, Side> resolutions,
    @Nullable String message) {

  public static PickRequest of(String commit, String target) {
    return new PickRequest(commit, target, null, null, null, null, null);
  }

  public PickRequest asDryRun() {
    return new PickRequest(commit, target, true, expectedTarget, isolation, resolutions, message);
  }

  public PickRequest withExpectedTarget(String id) {
    return new PickRequest(commit, target, dryRun, id, isolation, resolutions, message);
  }

  public PickRequest withIsolation(IsolationLevel level) {
    return new PickRequest(commit, target, dryRun, expectedTarget, level, resolutions, message);
  }

  public PickRequest withResolution(String name, Side side) {
    return new PickRequest(
        commit,
        target,
        dryRun,
        expectedTarget,
        isolation,
        Copies.with(resolutions, name, side),
        message);
  }

  public PickRequest withMessage(String text) {
    return new PickRequest(commit, target, dryRun, expectedTarget, isolation, resolutions, text);
  }
}
