package io.moraine.server.api;

import static io.moraine.server.api.Refusals.refused;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.CompactRequest;
import io.moraine.client.api.EventType;
import io.moraine.client.api.ExpireRequest;
import io.moraine.client.api.GcRequest;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.client.api.Lifetime;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PickRequest;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import io.moraine.client.api.RestoreRequest;
import io.moraine.client.api.WebhookRequest;
import io.moraine.server.http.Json;
import io.moraine.server.http.Rest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Receiver;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a server of its own, since a collection takes history away from all branches. */
class JobsIT {
  private static final PageRequest ALL = PageRequest.first(1000);
  private static final GcRequest EVERYTHING = GcRequest.defaults().withRetain("0").withGrace("0s");

  private static MoraineServer server;
  private static MoraineClient client;

  @BeforeAll
  static void startServer(@TempDir Path data) {
    server = MoraineServer.start(data);
    client = server.client();
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @AfterEach
  void removePolicy() {
    client.policies().apply(PolicyRequest.of("branches: {}"));
  }

  @Test
  void badArgumentsAreRefusedBeforeThereIsAJob() {
    Rest rest = Rest.onNewBranch(server, "refusals");
    rest.createTable("t");
    rest.createView("v");
    CompactRequest compact = CompactRequest.of("db.t", "refusals");
    List<String> before = client.jobs().list(ALL).items().stream().map(Job::id).toList();

    refused(
        404,
        "TABLE_NOT_FOUND",
        () -> client.jobs().startCompact(CompactRequest.of("db.u", "refusals")));
    refused(
        404, "REF_NOT_FOUND", () -> client.jobs().startExpire(ExpireRequest.of("db.t", "refusal")));
    refused(
        400,
        "READ_ONLY_REVISION",
        () -> client.jobs().startExpire(ExpireRequest.of("db.t", "refusals~1")));
    refused(404, "JOB_NOT_FOUND", () -> client.jobs().cancel("99999999999999999999"));
    Stream.<Runnable>of(
            () -> client.jobs().startCompact(CompactRequest.of("db.v", "refusals")),
            () -> client.jobs().startCompact(compact.zorderedBy()),
            () -> client.jobs().startCompact(compact.withTargetFileSize("big")),
            () -> client.jobs().startCompact(compact.withWhere("nope > 1")),
            () -> client.jobs().startCompact(compact.sortedBy("nope")),
            () -> client.jobs().startExpire(ExpireRequest.of("db.t", "refusals").withKeep(0)),
            () ->
                client.jobs().startExpire(ExpireRequest.of("db.t", "refusals").withOlderThan("5")),
            () -> client.jobs().startGc(GcRequest.defaults().withGrace("1w")),
            () -> client.jobs().startGc(GcRequest.defaults().withRetain("a b", "1d")),
            () -> client.jobs().list("vacuum", null, ALL))
        .forEach(request -> refused(400, "INVALID_REQUEST", request::run));
    assertThat(rest.post("/api/v1/jobs/gc", "{'dryrun':true}").status()).isEqualTo(400);
    assertThat(client.jobs().list(ALL).items())
        .filteredOn(job -> !job.scheduled())
        .map(Job::id)
        .isSubsetOf(before);
  }

  @Test
  void aPolicyWarnsOfSchedulesThatCannotWork() {
    Rest.onNewBranch(server, "doubts").createTable("t");
    String policy =
        """
        branches:
          doubts:
            compact: [{table: "db.*", every: 1d, where: nope > 1}, {table: db.t, every: 1d, sort-by: id}]
            expire-snapshots: [{table: db.u, every: 1d}]
        """;

    assertThat(client.policies().apply(PolicyRequest.of(policy)).warnings())
        .satisfiesExactly(
            first -> assertThat(first).contains("would fail on db.t", "no column nope"),
            second -> assertThat(second).endsWith("expire db.u on doubts matches no table yet"));
  }

  @Test
  void aCollectionTakesWhatItIsNotToldFromThePolicy() {
    client
        .policies()
        .apply(
            PolicyRequest.of(
                "{gc: {retain: 9d, grace: 48h}, branches: {'a*': {retain: 1d}, b: {retain: 2d}}}"));

    refused(
        404,
        "REF_NOT_FOUND",
        () -> client.jobs().startGc(GcRequest.defaults().withRetain("b", "3d")));
    assertThat(run(GcRequest.defaults().withRetain("mian*", "3d").asDryRun()).warnings())
        .singleElement()
        .asString()
        .contains("mian*");
    client.createBranch("b", "main");
    Job job = run(GcRequest.defaults().withRetain("b", "3d").asDryRun());
    assertThat(job.options())
        .isEqualTo(
            Map.of("retain", "9d", "grace", "2d", "retainByRef", Map.of("a*", "1d", "b", "3d")));
    assertThat(job.warnings()).isEmpty();
    assertThat(run(GcRequest.defaults().withGrace("0").asDryRun()).warnings()).hasSize(1);
  }

  @Test
  void aScheduleGoesOnPastATableThatFails() {
    Rest rest = Rest.onNewBranch(server, "scheduled");
    rest.createTable("a");
    rest.append("a", 1);
    rest.createTable("b");
    client
        .policies()
        .apply(PolicyRequest.of("branches: {scheduled: {compact: [{table: 'db.*', every: 1s}]}}"));

    await(() -> endedCompactions().size() >= 3);
    assertThat(endedCompactions()).endsWith("db.a failed", "db.b succeeded", "db.a failed");
    assertThat(client.jobs().schedules(ALL).items())
        .singleElement()
        .matches(schedule -> schedule.lastRun() != null && schedule.every().equals("1s"));
    assertThat(client.policies().protection("scheduled").directWrites()).isTrue();
    client.policies().apply(PolicyRequest.of("branches: {}"));
    await(() -> client.jobs().list(ALL).items().stream().allMatch(job -> job.state().hasEnded()));
    // Its snapshot names a file that never was, which would stop every collection.
    client.deleteRef(RefType.BRANCH, "scheduled");
    run(EVERYTHING);
  }

  @Test
  void branchesExpireByTheirOwnLifetimeAndByThePolicy() {
    client.createBranch("short/kept", "main", Lifetime.of("1d").orUntilIdleFor("1h"));
    client.createBranch("own", "main", Lifetime.of("1s"));
    await(() -> !branches().contains("own"));
    assertThat(client.reflog("own", ALL).items().get(0).message()).contains("its lifetime ended");
    assertThat(client.restoreRef(RefType.BRANCH, "own").expiry()).isNull();

    client.policies().apply(PolicyRequest.of("branches: {'short/*': {expire-when-idle: 1s}}"));
    assertThat(client.createBranch("short/gone", "main").expiry().rule()).isEqualTo("short/*");
    await(() -> !branches().contains("short/gone"));
    assertThat(client.ref("short/kept").expiry().whenIdle()).isEqualTo("1h");

    assertThat(client.unsetLifetime("short/kept").expiry().rule()).isEqualTo("short/*");
    await(() -> !branches().contains("short/kept"));
    assertThat(branches()).contains("own");
  }

  @Test
  void webhooksAndCheckRunsOutliveTheCommitsThatTheyName() {
    try (Receiver receiver = Receiver.start()) {
      receiver.answer(request -> 503);
      client
          .webhooks()
          .add(new WebhookRequest("late", receiver.url("/"), "old", List.of(EventType.values())));
      client
          .policies()
          .apply(PolicyRequest.of("branches: {main: {checks: [{name: c, external: true}]}}"));
      Rest rest = Rest.onNewBranch(server, "old");
      rest.createTable("t");
      String head = rest.tip().id();
      String preview = client.audit(MergeRequest.of("old", "main")).preview();
      client.deleteRef(RefType.BRANCH, "old");
      run(EVERYTHING);

      refused(410, "PAST_RETENTION", () -> client.commit(head));
      refused(410, "PAST_RETENTION", () -> client.restoreRef(RefType.BRANCH, "old"));
      assertThat(client.reflog("old", ALL).items()).hasSize(4);
      assertThat(client.policies().checkRunsOfCommit(preview, ALL).items()).hasSize(1);
      assertThat(client.policies().checkRunsOfBranch("main", ALL).items()).hasSize(1);
      receiver.answer(request -> 200);
      await(() -> receiver.requests().stream().anyMatch(r -> r.event().type() == EventType.DELETE));
      assertThat(receiver.requests().stream().map(request -> request.event().type()))
          .endsWith(EventType.CREATE, EventType.COMMIT, EventType.COMMIT, EventType.DELETE);
      client.webhooks().remove("late");
    }
  }

  @Test
  void aTablesLogSurvivesTheCollectionOfItsChangesFirstCommits() {
    Rest target = Rest.onNewBranch(server, "target");
    target.createTable("t");
    Rest source = target.fork("source");
    source.update("t", Json.setProperty("a", "1")).expect(200);
    source.createTable("u");
    client.cherryPick(PickRequest.of("target-source~1", "target"));
    client.restore(RestoreRequest.ofTables("target-source", "target", List.of("db.u")));
    client.deleteRef(RefType.BRANCH, "target-source");
    run(EVERYTHING);

    assertThat(client.tableLog("target", "db.t", ALL).items()).hasSize(2);
    assertThat(client.tableLog("target", "db.u", ALL).items()).isNotEmpty();
    assertThat(client.log("target", ALL).items()).hasSize(5);
  }

  private static Job run(GcRequest request) {
    Job job = client.jobs().await(client.jobs().startGc(request).id());
    assertThat(job.state()).as("%s", job.error()).isEqualTo(JobState.SUCCEEDED);
    return job;
  }

  private static List<String> endedCompactions() {
    return client.jobs().list("compact", null, ALL).items().stream()
        .filter(job -> job.scheduled() && job.state().hasEnded())
        .map(job -> job.table() + " " + job.state().word())
        .toList();
  }

  private static List<String> branches() {
    return client.refs(RefType.BRANCH, ALL).items().stream().map(Ref::name).toList();
  }

  private static void await(BooleanSupplier condition) {
    Instant limit = Instant.now().plusSeconds(60);
    while (!condition.getAsBoolean()) {
      assertThat(Instant.now()).as("The end of the wait").isBefore(limit);
      LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
    }
  }
}
