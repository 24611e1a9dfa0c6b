package io.moraine.server.runs;

import io.moraine.client.api.CheckRun;
import io.moraine.core.revision.Paging;
import io.moraine.server.records.Records;
import io.moraine.server.startup.ServerSettings;
import io.moraine.server.webhook.Webhooks;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.RefName;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import org.jboss.logging.Logger;

/** Keeps every run that published something, and the latest of the others. */
@Singleton
public final class CheckRuns {
  private static final Logger LOG = Logger.getLogger(CheckRuns.class);

  private final Records records;
  private final Webhooks webhooks;
  private final int unpublishedKept;

  CheckRuns(Records records, Webhooks webhooks, ServerSettings settings) {
    this.records = records;
    this.webhooks = webhooks;
    unpublishedKept = settings.unpublishedRunsKept();
  }

  public static boolean isPublished(CheckRun run) {
    return run.outcome().equals("published") || run.outcome().equals("overridden");
  }

  /** The outcome is settled and a commit may have landed, so this must not fail the request. */
  void keep(@Observes CheckRun run) {
    try {
      records.write(
          () -> {
            CheckRunRow.of(run).persist();
            webhooks.queueIfFailed(run);
            dropOldUnpublished();
          });
    } catch (RuntimeException e) {
      LOG.errorf("The checks of %s were not kept: %s", run.commit(), e.getMessage());
    }
    webhooks.wake(run.branch());
  }

  /** The newest first. */
  public Paging.Result<CheckRun> ofCommit(Hash commit, Paging paging) {
    return page("commitId = ?1 and id <= ?2 order by commitId, id desc", commit.toString(), paging);
  }

  /** The newest first. */
  public Paging.Result<CheckRun> ofBranch(RefName branch, Paging paging) {
    return page("branch = ?1 and id <= ?2 order by branch, id desc", branch.value(), paging);
  }

  // H2 reads in the order of an index only if the query's order names all its columns.
  private Paging.Result<CheckRun> page(String query, String key, Paging paging) {
    long from = paging.position(Decoder::number).orElse(Long.MAX_VALUE);
    List<CheckRunRow> rows =
        records.read(
            () -> CheckRunRow.<CheckRunRow>find(query, key, from).range(0, paging.limit()).list(),
            List.of());
    return paging.take(rows.stream(), row -> new Encoder().number(row.id)).map(CheckRunRow::toRun);
  }

  private void dropOldUnpublished() {
    Records.firstIdAfter(
            unpublishedKept,
            "select id from CheckRunRow where published = false order by published, id desc")
        .ifPresent(newest -> CheckRunRow.delete("published = false and id <= ?1", newest));
  }
}
