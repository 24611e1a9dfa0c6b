package io.moraine.server.runs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.CheckReport;
import io.moraine.client.api.CheckRun;
import io.moraine.client.api.CheckStatus;
import io.moraine.client.api.EventType;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.WebhookEvent;
import io.moraine.client.api.WebhookRequest;
import io.moraine.server.http.Rest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Receiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckRunsIT {
  private static final int KEPT = 3;

  private static MoraineServer server;
  private static MoraineClient client;

  @BeforeAll
  static void start(@TempDir Path data) {
    server = MoraineServer.builder(data).flags("--keep-check-runs", Integer.toString(KEPT)).start();
    client = server.client();
    client
        .policies()
        .apply(PolicyRequest.of("branches: {'*-target': {checks: [{name: dbt, external: true}]}}"));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void publishedRunsStayAndOthersMakeRoom() {
    MergeRequest merge = branches("kept");
    String preview = client.audit(merge).preview();
    client.policies().report(CheckReport.passed(preview, "dbt"));
    client.merge(merge);
    String published = client.ref("kept-target").commit();
    assertThat(outcomes("kept-target")).containsExactly("published", "reported", "audited");

    Rest.on(server, "kept-source").createTable("more");
    for (int i = 0; i <= KEPT; i++) {
      assertThatThrownBy(() -> client.merge(merge)).isInstanceOf(MoraineException.class);
    }

    assertThat(outcomes("kept-target"))
        .containsExactly("refused", "refused", "refused", "published");
    CheckRun run =
        client.policies().checkRunsOfCommit("kept-target", PageRequest.first(1)).items().get(0);
    assertThat(run.commit()).isEqualTo(published);
    assertThat(run.checks())
        .extracting("name", "status")
        .containsExactly(tuple("dbt", CheckStatus.PASSED));
    assertThat(client.policies().checkRunsOfCommit("main", PageRequest.first(1)).items()).isEmpty();
    Rest rest = Rest.on(server, "main");
    rest.get("/api/v1/check-runs").expectCode(400, "INVALID_REQUEST");
    rest.get("/api/v1/check-runs?branch=typo").expectCode(404, "REF_NOT_FOUND");
  }

  @Test
  void aFailedCheckKeepsItsPlaceAmongMovesThroughAKillAndTheLossOfItsRun() {
    try (Receiver receiver = Receiver.start()) {
      MergeRequest merge = branches("hook");
      receiver.answer(request -> 500);
      client.webhooks().add(new WebhookRequest("alerts", receiver.url("/"), "hook-target", null));
      Rest.on(server, "hook-target").createTable("before");
      String preview = client.audit(merge).preview();
      client
          .policies()
          .report(
              new CheckReport(
                  preview,
                  "dbt",
                  false,
                  1L,
                  "Late",
                  List.of("name"),
                  List.of(List.of("Ada")),
                  null,
                  null));
      Rest.on(server, "hook-target").createTable("after");
      for (int i = 0; i < KEPT; i++) {
        client.policies().report(CheckReport.passed(preview, "dbt"));
      }
      client.merge(merge);

      server.kill();
      receiver.answer(request -> 200);
      server.restart();
      receiver.awaitThat(
          "the merge",
          () -> events(receiver).stream().anyMatch(event -> event.type() == EventType.MERGE));

      List<WebhookEvent> events = events(receiver);
      assertThat(events)
          .map(event -> event.type().word())
          .containsExactly("commit", "check-failed", "commit", "merge");
      assertThat(events.get(1).data().run().checks())
          .extracting("name", "message", "rows")
          .containsExactly(tuple("dbt", "Late", List.of()));
      assertThat(outcomes("hook-target"))
          .containsExactly("published", "reported", "reported", "reported");
      client.webhooks().remove("alerts");
    }
  }

  @Test
  void aMergeLandsEvenIfItsRunCannotBeKept(@TempDir Path data) throws IOException {
    try (MoraineServer broken = MoraineServer.start(data)) {
      Files.createFile(data.resolve("records"));
      MoraineClient caller = broken.client();
      caller
          .policies()
          .apply(PolicyRequest.of("branches: {main: {checks: [{name: dbt, external: true}]}}"));
      Rest.onNewBranch(broken, "etl");
      MergeRequest merge = MergeRequest.of("etl", "main");

      caller.policies().report(CheckReport.passed(caller.audit(merge).preview(), "dbt"));
      caller.merge(merge);

      assertThat(caller.commit("main").parents()).hasSize(2);
      assertThat(broken.output())
          .contains("were not kept: Cannot use the database")
          .doesNotContain("\tat ");
    }
  }

  /** A target with the check, and a source that is one commit ahead. */
  private static MergeRequest branches(String name) {
    Rest.onNewBranch(server, name + "-base");
    MoraineClient.builder(server.url())
        .override("Test")
        .build()
        .createBranch(name + "-target", name + "-base");
    client.createBranch(name + "-source", name + "-base");
    Rest.on(server, name + "-source").createTable("t");
    return MergeRequest.of(name + "-source", name + "-target");
  }

  /** Read in pages of two. */
  private static List<String> outcomes(String branch) {
    return MoraineClient.<CheckRun>all(
            page ->
                client.policies().checkRunsOfBranch(branch, new PageRequest(2, page.pageToken())))
        .map(CheckRun::outcome)
        .toList();
  }

  private static List<WebhookEvent> events(Receiver receiver) {
    return receiver.requests().stream().map(Receiver.Request::event).distinct().toList();
  }
}
