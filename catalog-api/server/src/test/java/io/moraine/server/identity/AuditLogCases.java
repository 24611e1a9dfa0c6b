package io.moraine.server.identity;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.AccessClient;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.ApiHeaders;
import io.moraine.client.api.AuditEvent;
import io.moraine.client.api.AuditFilter;
import io.moraine.client.api.AuditKind;
import io.moraine.client.api.Job;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.TokenRequest;
import io.moraine.server.http.Reply;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Secured;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What the audit log records and keeps. {@link TokensIT} runs these. */
abstract class AuditLogCases extends SecuredCases {
  static final int KEPT = 100;

  AuditLogCases(MoraineServer server) {
    super(server);
  }

  @Test
  void theAuditLogHasAdministrationOverridesAndDenials() throws IOException {
    Instant before = Instant.now().minusMillis(1);
    String secret = Secured.token(server, "audited", "admin *");
    MoraineClient audited = Secured.client(server, secret);
    audited.createBranch("guarded", "main");
    as(secret)
        .post(
            "/api;x/v1/webhooks/",
            "{'name':'alerts','url':'http://127.0.0.1:%d/x','branch':'none'}"
                .formatted(server.port()))
        .expect(200);
    audited.webhooks().remove("alerts");
    as(secret).post("/api/v1/policies", "{'text':'branches: {}','dryRun':true}").expect(200);
    audited.backup(OutputStream.nullOutputStream());
    Job job = audited.jobs().startVerify();
    as(secret)
        .with(ApiHeaders.OVERRIDE, "an%20emergency")
        .delete("/api/v1/refs?name=guarded")
        .expect(200);
    access.revokeGrant(access.grants("audited", null, PAGE).items().get(0).id());
    as(secret)
        .with(ApiHeaders.OVERRIDE, "ignored")
        .delete("/api/v1/tokens?id=" + access.createToken(TokenRequest.of("audited")).id())
        .expect(200);
    Reply denied = as(secret).get("/api/v1/principals").expect(403);

    var filter = new AuditFilter(null, "audited", null, null, before, null);
    List<AuditEvent> events =
        MoraineClient.all(page -> access.auditLog(filter, new PageRequest(2, page.pageToken())))
            .toList();
    assertThat(events)
        .filteredOn(event -> !event.action().equals("token.revoke"))
        .map(event -> event.kind() + " " + event.action() + ": " + event.detail())
        .containsExactly(
            "DENIED GET /api/v1/principals: audited lacks the grant admin on every ref in every"
                + " namespace",
            "OVERRIDE DELETE /api/v1/refs: an emergency",
            "ADMINISTRATION verify.start: job " + job.id(),
            "ADMINISTRATION backup.start: ",
            "ADMINISTRATION webhook.remove: the webhook alerts",
            "ADMINISTRATION webhook.add: the webhook alerts");
    assertThat(events.get(0).requestId()).isNotNull().isEqualTo(denied.header("X-Request-Id"));
    assertThat(
            access
                .auditLog(
                    new AuditFilter(AuditKind.ADMINISTRATION, "admin", null, null, before, null),
                    PAGE)
                .items())
        .map(AuditEvent::action)
        .containsExactly(
            "token.create", "grant.revoke", "token.create", "grant.give", "principal.create");
  }

  @Test
  void onePrincipalPushesOutOnlyItsOwnEvents() {
    assertRefused(
        403,
        "quiet lacks",
        () -> Secured.client(server, Secured.token(server, "quiet")).access().roles(PAGE));
    AccessClient noisy = Secured.client(server, Secured.token(server, "noisy")).access();
    for (int request = 0; request < KEPT + 20; request++) {
      assertRefused(403, "noisy lacks", () -> noisy.roles(PAGE));
    }
    assertThat(access.auditLog(AuditFilter.of(AuditKind.DENIED), PAGE).items())
        .hasSizeBetween(KEPT, KEPT + 1)
        .map(AuditEvent::principal)
        .contains("quiet");
  }

  @Test
  void aFloodOfStrangersPushesOutOnlyItself() {
    for (int round = 0; round < 8; round++) {
      for (int request = 0; request < 25; request++) {
        assertRefused(401, "needs a token", server.client()::info);
      }
      access.auditLog(AuditFilter.ALL, PageRequest.first(1));
    }
    assertThat(access.auditLog(AuditFilter.of(AuditKind.UNAUTHENTICATED), PAGE).items())
        .hasSizeBetween(KEPT, KEPT + 1);
    assertThat(access.auditLog(AuditFilter.ALL.by("moraine"), PAGE).items())
        .map(AuditEvent::action)
        .containsExactly("admin.create");
  }
}
