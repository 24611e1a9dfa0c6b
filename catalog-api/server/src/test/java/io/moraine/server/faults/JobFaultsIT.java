package io.moraine.server.faults;

import static io.moraine.server.faults.Engine.expect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.CompactRequest;
import io.moraine.client.api.ExpireRequest;
import io.moraine.client.api.GcRequest;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PolicyRequest;
import io.moraine.testkit.MoraineServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class JobFaultsIT {
  private static final CompactRequest HELD = CompactRequest.of("db.held", "main");

  @Test
  @Timeout(180)
  void jobsWaitAreCancelledFailAndAreCutOffByACrash(@TempDir Path data) throws Exception {
    try (SlowBucket bucket = new SlowBucket();
        MoraineServer server =
            bucket.server(data).flags("--max-job-queue", "2", "--keep-jobs", "2").start()) {
      MoraineClient client = server.client();
      Engine engine = Engine.withTables(server, List.of("held", "quick"));
      expect(
          200,
          engine.commit(
              "held", Engine.step(1).replace("file:///never-opened.avro", "s3://slow/list.avro")));
      assertThat(client.jobs().list(PageRequest.first(1)).items()).isEmpty();
      assertThat(data.resolve("records")).doesNotExist();

      String running = client.jobs().startCompact(HELD).id();
      bucket.awaitUploads(1);
      String waiting = client.jobs().startGc(GcRequest.defaults()).id();
      for (int round = 0; round < 3; round++) {
        Job quick =
            client
                .jobs()
                .await(client.jobs().startExpire(ExpireRequest.of("db.quick", "main")).id());
        assertThat(quick.state()).isEqualTo(JobState.SUCCEEDED);
      }
      assertThat(client.jobs().list("expire", null, PageRequest.first(9)).items()).hasSize(2);

      client.policies().apply(PolicyRequest.of("{branches: {}, gc: {every: 1s, retain: 6m}}"));
      while (ids(client, JobState.QUEUED).size() < 2) {
        Thread.sleep(20);
      }
      String mistaken = ids(client, JobState.QUEUED).get(0);
      client.policies().apply(PolicyRequest.of("{branches: {}, gc: {every: 1d, retain: 180d}}"));
      assertThat(client.jobs().await(mistaken).cancelledBy()).isEqualTo("a change of the policy");

      String cancelled = client.jobs().startVerify().id();
      assertThatThrownBy(client.jobs()::startVerify)
          .isInstanceOfSatisfying(
              MoraineException.class, e -> assertThat(e.status()).isEqualTo(429))
          .hasMessageContaining("max-job-queue");
      assertThat(client.jobs().cancel(cancelled).state()).isEqualTo(JobState.CANCELLED);
      assertThat(ids(client, JobState.RUNNING)).containsExactly(running);
      assertThat(ids(client, JobState.QUEUED)).containsExactly(waiting);

      server.kill();
      server.restart();
      client = server.client();
      assertThat(ids(client, JobState.INTERRUPTED)).containsExactly(waiting, running);
      assertThat(ids(client, JobState.RUNNING)).isEmpty();
      assertThat(client.jobs().cancel(running).state()).isEqualTo(JobState.INTERRUPTED);
      assertThat(client.jobs().get(cancelled).cancelledBy()).isNotEmpty();

      bucket.acceptOnly(0);
      Job failed = client.jobs().await(client.jobs().startCompact(HELD).id());
      assertThat(Long.valueOf(failed.id())).isGreaterThan(Long.valueOf(cancelled));
      assertThat(failed.state()).isEqualTo(JobState.FAILED);
      assertThat(failed.error().code()).isEqualTo("STORAGE_FAILURE");
    }
  }

  private static List<String> ids(MoraineClient client, JobState state) {
    return MoraineClient.<Job>all(
            page -> client.jobs().list(null, state, new PageRequest(1, page.pageToken())))
        .map(Job::id)
        .toList();
  }
}
