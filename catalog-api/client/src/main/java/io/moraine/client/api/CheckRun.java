package io.moraine.client.api;

import java.time.Instant;
import java.util.List;

/**
 * The checks of one audit, one attempt to publish, or one report.
 *
 * @param commit the commit that was published, or else the preview
 * @param outcome {@code published}, {@code overridden}, {@code refused}, {@code audited} or {@code
 *     reported}
 * @param source the commit that was merged, reverted, picked or restored from
 */
public record CheckRun(
    String commit,
    String outcome,
    String branch,
    String source,
    String author,
    Instant time,
    List<CheckResult> checks) {}
