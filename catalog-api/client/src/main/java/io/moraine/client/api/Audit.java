package io.moraine.client.api;

import java.util.List;

/**
 * A merge that was made and checked, but not published.
 *
 * @param source the commit that would be merged
 * @param target the target's commit
 * @param preview the result, as a commit that no branch has; it can be read like any revision
 * @param passed whether no check has failed or is pending
 */
public record Audit(
    String source,
    String target,
    String preview,
    boolean passed,
    List<CheckResult> checks,
    List<MergedEntry> entries,
    List<String> warnings) {}
