package io.moraine.client.api;

import java.util.List;

/**
 * A merge without conflicts.
 *
 * @param outcome {@code merged}, {@code already-merged}, or {@code mergeable} for a dry run
 * @param source the commit that was merged
 * @param target the target's commit before the merge
 * @param commit the target's commit now
 */
public record MergeResult(
    String outcome,
    String source,
    String target,
    String commit,
    List<MergedEntry> entries,
    List<String> warnings) {}
