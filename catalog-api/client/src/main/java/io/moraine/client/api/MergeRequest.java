package io.moraine.client.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Merges a revision into a branch.
 *
 * @param expectedTarget refuse unless the target is at this commit
 * @param expectedSource refuse unless the source is at this commit
 * @param isolation {@code partition} when absent
 * @param resolutions by name, the side whose whole table, view or namespace to keep
 * @param replaces conflict if the target added rows among these
 * @param requireUnchanged conflict if one of these tables has changed on the target
 */
public record MergeRequest(
    String source,
    String target,
    @Nullable Boolean dryRun,
    @Nullable String expectedTarget,
    @Nullable String expectedSource,
    @Nullable IsolationLevel isolation,
    @Nullable Map<String, Side> resolutions,
    @Nullable List<ReplacedRows> replaces,
    @Nullable List<String> requireUnchanged,
    @Nullable String message) {

  public static MergeRequest of(String source, String target) {
    return new MergeRequest(source, target, null, null, null, null, null, null, null, null);
  }

  public MergeRequest asDryRun() {
    return new MergeRequest(
        source,
        target,
        true,
        expectedTarget,
        expectedSource,
        isolation,
        resolutions,
        replaces,
        requireUnchanged,
        message);
  }

  public MergeRequest withExpectedTarget(String id) {
    return new MergeRequest(
        source,
        target,
        dryRun,
        id,
        expectedSource,
        isolation,
        resolutions,
        replaces,
        requireUnchanged,
        message);
  }

  public MergeRequest withExpectedSource(String id) {
    return new MergeRequest(
        source,
        target,
        dryRun,
        expectedTarget,
        id,
        isolation,
        resolutions,
        replaces,
        requireUnchanged,
        message);
  }

  public MergeRequest withIsolation(IsolationLevel level) {
    return new MergeRequest(
        source,
        target,
        dryRun,
        expectedTarget,
        expectedSource,
        level,
        resolutions,
        replaces,
        requireUnchanged,
        message);
  }

  public MergeRequest withResolution(String name, Side side) {
    return new MergeRequest(
        source,
        target,
        dryRun,
        expectedTarget,
        expectedSource,
        isolation,
        Copies.with(resolutions, name, side),
        replaces,
        requireUnchanged,
        message);
  }

  public MergeRequest withReplaced(ReplacedRows rows) {
    return new MergeRequest(
        source,
        target,
        dryRun,
        expectedTarget,
        expectedSource,
        isolation,
        resolutions,
        Copies.with(replaces, rows),
        requireUnchanged,
        message);
  }

  public MergeRequest withUnchanged(String table) {
    return new MergeRequest(
        source,
        target,
        dryRun,
        expectedTarget,
        expectedSource,
        isolation,
        resolutions,
        replaces,
        Copies.with(requireUnchanged, table),
        message);
  }

  public MergeRequest withMessage(String text) {
    return new MergeRequest(
        source,
        target,
        dryRun,
        expectedTarget,
        expectedSource,
        isolation,
        resolutions,
        replaces,
        requireUnchanged,
        text);
  }
}
