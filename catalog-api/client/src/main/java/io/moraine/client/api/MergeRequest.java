package io.moraine.client.api;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Merges a revision into a branch.
 *
 * @param expectedTarget refuse unless the target is at this commit
 * @param expectedSource refuse unless the source is at this commit
 * @param resolutions by name, the side whose whole table, view or namespace to keep
 */
public record MergeRequest(
    String source,
    String target,
    @Nullable Boolean dryRun,
    @Nullable String expectedTarget,
    @Nullable String expectedSource,
    @Nullable Map<String, Side> resolutions,
    @Nullable String message) {

  public static MergeRequest of(String source, String target) {
    return new MergeRequest(source, target, null, null, null, null, null);
  }

  public MergeRequest asDryRun() {
    return new MergeRequest(
        source, target, true, expectedTarget, expectedSource, resolutions, message);
  }

  public MergeRequest withExpectedTarget(String commit) {
    return new MergeRequest(source, target, dryRun, commit, expectedSource, resolutions, message);
  }

  public MergeRequest withExpectedSource(String commit) {
    return new MergeRequest(source, target, dryRun, expectedTarget, commit, resolutions, message);
  }

  public MergeRequest withResolution(String name, Side side) {
    Map<String, Side> all = new LinkedHashMap<>(requireNonNullElse(resolutions, Map.of()));
    all.put(name, side);
    return new MergeRequest(source, target, dryRun, expectedTarget, expectedSource, all, message);
  }

  public MergeRequest withMessage(String text) {
    return new MergeRequest(
        source, target, dryRun, expectedTarget, expectedSource, resolutions, text);
  }
}
