package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A merge, revert, cherry-pick, rebase or restore without conflicts.
 *
 * @param outcome {@code merged}, {@code already-merged}, or {@code mergeable} for a dry run; of the
 *     other operations {@code applied}, {@code unchanged} or {@code applicable}
 * @param source the commit that was merged, reverted, picked, rebased onto or restored from
 * @param target the target's commit before the merge
 * @param commit the target's commit now
 * @param checks absent unless the target has some
 */
public record MergeResult(
    String outcome,
    String source,
    String target,
    String commit,
    List<MergedEntry> entries,
    List<String> warnings,
    @Nullable List<CheckResult> checks) {}
