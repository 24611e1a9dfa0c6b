package io.moraine.server.api;

import io.moraine.client.api.CheckResult;
import io.moraine.client.api.CheckRun;
import io.moraine.client.api.CheckStatus;
import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.audit.Reports;
import io.moraine.core.audit.Result;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.policy.Check;
import io.moraine.core.write.Caller;
import io.moraine.core.write.WriteContext;
import io.moraine.format.check.Finding;
import io.moraine.server.runs.CheckRuns;
import io.moraine.versionstore.encoding.Hash;
import jakarta.enterprise.event.Event;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks as the API shows them. Each run also goes to whoever keeps or forwards runs. */
@Singleton
public final class CheckReplies {
  private final Catalog catalog;
  private final Event<CheckRun> runs;

  CheckReplies(Catalog catalog, Event<CheckRun> runs) {
    this.catalog = catalog;
    this.runs = runs;
  }

  /** A dry run that passes leaves no commit to show its run with, and is not announced. */
  public List<CheckResult> announce(MergeOutcome outcome, WriteContext context) {
    if (outcome.status() == MergeOutcome.Status.REFUSED) {
      return announce(outcome, context, "refused");
    }
    return announce(
        outcome, context, outcome.verdict().isOverridden() ? "overridden" : "published");
  }

  List<CheckResult> announceAudit(MergeOutcome outcome, WriteContext context) {
    return announce(outcome, context, "audited");
  }

  private List<CheckResult> announce(MergeOutcome outcome, WriteContext context, String word) {
    List<CheckResult> results =
        outcome.verdict().results().stream().map(CheckReplies::result).toList();
    Hash commit =
        outcome.status() == MergeOutcome.Status.MERGED
            ? outcome.head()
            : outcome.verdict().preview();
    if (!results.isEmpty() && commit != null) {
      runs.fire(
          new CheckRun(
              commit.toString(),
              word,
              context.revision(),
              outcome.source().toString(),
              context.caller().name(),
              Instant.now(),
              results));
    }
    return results.isEmpty()
        ? results
        : CheckSight.of(
                catalog,
                context.caller().access(),
                context.revision(),
                outcome.status() == MergeOutcome.Status.MERGED ? null : outcome.source())
            .shown(results);
  }

  CheckResult announce(Reports.Filed filed, Caller caller) {
    CheckResult result = result(filed.result());
    runs.fire(
        new CheckRun(
            filed.preview().toString(),
            "reported",
            filed.branch(),
            filed.source().toString(),
            caller.name(),
            Instant.now(),
            List.of(result)));
    return result;
  }

  CheckRun shown(CheckRun run, Access access) {
    return access.readsEverything()
        ? run
        : new CheckRun(
            run.commit(),
            run.outcome(),
            run.branch(),
            run.source(),
            run.author(),
            run.time(),
            CheckSight.of(
                    catalog,
                    access,
                    run.branch(),
                    CheckRuns.isPublished(run) ? null : Hash.parse(run.source()))
                .shown(run.checks()));
  }

  private static CheckResult result(Result result) {
    Finding finding = result.finding();
    return new CheckResult(
        result.check().name(),
        result.check().kind(),
        CheckStatus.valueOf(result.status().name()),
        result.table(),
        finding.count(),
        finding.message(),
        finding.columns(),
        finding.samples().stream().<List<@Nullable Object>>map(ArrayList::new).toList(),
        result.check() instanceof Check.Reported reported ? reported.sql() : null,
        result.reporter(),
        result.link(),
        result.millis());
  }
}
