package io.moraine.server.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.moraine.client.AccessClient;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.ApiHeaders;
import io.moraine.client.api.AuditEvent;
import io.moraine.client.api.AuditFilter;
import io.moraine.client.api.AuditKind;
import io.moraine.client.api.AuthMode;
import io.moraine.client.api.Grant;
import io.moraine.client.api.GrantRequest;
import io.moraine.client.api.Job;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PrincipalKind;
import io.moraine.client.api.Privilege;
import io.moraine.client.api.ReflogEntry;
import io.moraine.client.api.Role;
import io.moraine.client.api.SignIn;
import io.moraine.client.api.Token;
import io.moraine.client.api.TokenRequest;
import io.moraine.format.storage.LocalFileIO;
import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Secured;
import io.restassured.RestAssured;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.auth.AuthConfig;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TokensIT {
  private static final PageRequest PAGE = PageRequest.first(1000);
  private static final String OAUTH = "/iceberg/v1/oauth/tokens";
  private static final int KEPT = 100;

  @TempDir static Path data;
  private static MoraineServer server;
  private static MoraineClient admin;
  private static AccessClient access;

  @BeforeAll
  static void start() {
    server =
        Secured.withTokens(MoraineServer.builder(data))
            .flags("--keep-audit-events", "" + KEPT)
            .start();
    admin = Secured.admin(server);
    access = admin.access();
  }

  @AfterAll
  static void noSecretWasKeptOrShown() throws IOException {
    try {
      String log =
          MoraineClient.all(page -> access.auditLog(AuditFilter.ALL, page)).toList().toString();
      var backup = new ByteArrayOutputStream();
      admin.backup(backup);
      Exit exit = server.stop();
      for (String text : List.of(log, exit.out() + exit.err(), backup.toString(UTF_8))) {
        assertThat(text).doesNotContain(Secured.ADMIN_TOKEN).doesNotContainPattern("mrna?_\\w");
      }
    } finally {
      server.close();
    }
  }

  @Test
  void everyRouteButThreeNeedsAToken() {
    Rest anyone = new Rest(server, "main", "", Map.of());
    for (String path :
        List.of(
            "/api/v1/refs",
            "/api/v1/backup",
            "/q/openapi",
            "/q/metrics",
            "/q/health/../metrics",
            "/q/health/x",
            "/api/v1/sign-in/../refs",
            "/nothing")) {
      assertThat(anyone.get(path).expectCode(401, "UNAUTHENTICATED").header("WWW-Authenticate"))
          .as(path)
          .isEqualTo("Bearer realm=\"moraine\"");
    }
    anyone.get("/iceberg/v1/config").expect(401, "NotAuthorizedException");
    for (String header :
        List.of(
            "Bearer",
            "Bearer x",
            "Basic eDp5",
            "Bearer mrna_1." + "A".repeat(91),
            Secured.ADMIN_TOKEN)) {
      assertThat(
              anyone
                  .with("Authorization", header)
                  .get("/api/v1/refs")
                  .expectCode(401, "UNAUTHENTICATED")
                  .header("WWW-Authenticate"))
          .contains("invalid_token");
    }
    anyone.get("/q/health/ready").expect(200);
    assertThat(server.client().access().signIn())
        .isEqualTo(new SignIn(AuthMode.TOKEN, null, null, null));
    as(Secured.ADMIN_TOKEN).with("Host", "lake.example.com").get("/q/metrics").expect(200);
  }

  @Test
  void refusesBeforeTheBodyArrives() throws IOException {
    try (Socket socket = unfinishedPost("/api/v1/refs", "", 1000)) {
      assertThat(statusOf(socket)).isEqualTo("401");
    }
  }

  @Test
  void grantsAndRolesHoldFromTheNextRequest() {
    MoraineClient etl =
        MoraineClient.builder(server.url())
            .token(Secured.token(server, "etl", "read main"))
            .author("someone else")
            .build();
    assertRefused(403, "etl lacks", () -> etl.createBranch("etl/1", "main"));

    Grant grant = access.grant(GrantRequest.toRole("loaders", Privilege.WRITE, "etl/*"));
    assertThat(access.grant(GrantRequest.toRole("loaders", Privilege.WRITE, "etl/**")))
        .isEqualTo(grant);
    assertThat(access.assignRole("etl", "loaders").roles()).containsExactly("loaders");
    etl.createBranch("etl/1", "main");
    assertThat(admin.reflog("etl/1", PAGE).items())
        .extracting(ReflogEntry::author)
        .containsExactly("etl");
    assertThat(access.roles(PAGE).items()).contains(new Role("loaders", List.of("etl")));

    access.unassignRole("etl", "loaders");
    assertRefused(403, "etl lacks", () -> etl.createBranch("etl/2", "main"));
    access.removePrincipal("etl");
    assertRefused(401, "not valid", etl::info);
    assertThat(access.grants("etl", null, PAGE).items()).isEmpty();
  }

  @Test
  void othersSeeAndRevokeOnlyTheirOwn() {
    AccessClient own = Secured.client(server, Secured.token(server, "plain", "read main")).access();
    assertThat(own.identity().principal()).isEqualTo("plain");
    assertThat(own.grants(null, null, PAGE).items())
        .extracting(Grant::principal)
        .containsExactly("plain");
    List<Token> tokens = own.tokens(null, PAGE).items();
    assertThat(tokens)
        .extracting(Token::principal, Token::secret)
        .containsExactly(tuple("plain", null));
    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            () -> own.tokens("admin", PAGE),
            () -> own.revokeToken(1),
            () -> own.createToken(TokenRequest.of("plain")),
            () -> own.principals(PAGE),
            () -> own.createPrincipal("more"),
            () -> own.removePrincipal("admin"),
            () -> own.roles(PAGE),
            () -> own.assignRole("plain", "x"),
            () -> own.unassignRole("plain", "x"),
            () -> own.revokeGrant(1),
            () -> own.grant(GrantRequest.toPrincipal("plain", Privilege.READ, "main")),
            () -> own.auditLog(AuditFilter.ALL, PAGE))) {
      assertRefused(403, "plain lacks", call);
    }
    own.revokeToken(tokens.get(0).id());
    assertRefused(401, "not valid", own::identity);
  }

  @Test
  void adminInOnePlaceGrantsOnlyThere() {
    AccessClient lead =
        Secured.client(server, Secured.token(server, "lead", "admin team/* sales")).access();
    Grant given =
        lead.grant(GrantRequest.toRole("team", Privilege.WRITE, "team/a/*").in("sales.eu"));
    assertRefused(
        403,
        "admin on the ref team/* in every namespace",
        () -> lead.grant(GrantRequest.toRole("team", Privilege.READ, "team/*")));
    assertRefused(
        403,
        "admin on the ref main",
        () -> lead.grant(GrantRequest.toRole("team", Privilege.READ, "main").in("sales")));
    assertRefused(403, "includes grant 1", () -> lead.revokeGrant(1));
    assertThat(lead.grants(null, null, PAGE).items())
        .extracting(Grant::refs)
        .containsExactly("team/*", "team/a/*");
    assertThat(lead.revokeGrant(given.id())).isEqualTo(given);
  }

  @Test
  void theLastAdministratorStays() {
    assertRefused(400, "no administrator", () -> access.revokeToken(1));
    assertRefused(400, "no administrator", () -> access.revokeGrant(1));
    assertRefused(400, "no administrator", () -> access.removePrincipal("admin"));
    assertThat(access.identity().administrator()).isTrue();
    Secured.token(server, "deputy", "admin *");
    assertThat(access.removePrincipal("deputy").name()).isEqualTo("deputy");
  }

  @Test
  void badRequestsNameTheirCauseAndNoSecret() {
    String secret = Secured.token(server, "careless");
    assertRefused(409, "already a principal admin", () -> access.createPrincipal("ADMIN"));
    assertRefused(400, "the catalog's own", () -> access.createPrincipal("Moraine"));
    assertRefused(400, "starts with a letter", () -> access.createPrincipal("a:b"));
    assertRefused(400, "holds no token", () -> access.createPrincipal(secret));
    assertRefused(
        404,
        "no principal nobody",
        () -> access.grant(GrantRequest.toPrincipal("nobody", Privilege.READ, "main")));
    assertRefused(
        400,
        "No ref can match",
        () -> access.grant(GrantRequest.toRole("r", Privilege.READ, "a b")));
    assertRefused(
        400,
        "not a pattern",
        () -> access.grant(GrantRequest.toRole("r", Privilege.READ, "main").in("sales.*")));
    assertRefused(
        400,
        "either a principal or a role",
        () -> access.grant(new GrantRequest("careless", "r", Privilege.READ, "main", null)));
    assertRefused(
        400, "longer than 0", () -> access.createToken(new TokenRequest("careless", "0", null)));
    access.createPrincipal("A user", PrincipalKind.USER);
    assertRefused(400, "is a user", () -> access.createToken(TokenRequest.of("A user")));
    assertThat(as(Secured.ADMIN_TOKEN).delete("/api/v1/tokens?id=" + secret).expect(400).text())
        .doesNotContain(secret);
    assertThat(as(secret + "0").get("/api/v1/" + secret).expect(401).text()).doesNotContain(secret);
    assertThat(MoraineClient.all(page -> access.principals(new PageRequest(1, page.pageToken()))))
        .containsExactlyElementsOf(access.principals(PAGE).items());
  }

  @Test
  void anAccessTokenEndsNoLaterThanItsSecret() {
    access.createPrincipal("brief");
    Token token = access.createToken(new TokenRequest("brief", "2s", null));
    Reply issued =
        exchange("grant_type=client_credentials&client_secret=" + token.secret(), Map.of())
            .expect(200);
    assertThat(issued.json().get("expires_in").asInt()).isLessThanOrEqualTo(2);
    Reply last;
    do {
      last = as(issued.at("/access_token")).get("/api/v1/identity");
    } while (last.status() == 200 && Instant.now().isBefore(token.expiresAt().plusSeconds(30)));
    last.expect(401).saying("expired at");
    as(token.secret()).get("/api/v1/identity").expect(401).saying("expired at");
  }

  @Test
  void icebergsClientSignsInWithACredentialAndRenewsIt() throws IOException {
    String secret = Secured.token(server, "spark", "write main");
    try (RESTCatalog catalog = new RESTCatalog();
        HTTPClient http =
            HTTPClient.builder(Map.of())
                .uri(server.icebergUrl())
                .withAuthSession(AuthSession.EMPTY)
                .build()) {
      catalog.initialize(
          "lake",
          Map.of(
              "uri",
              server.icebergUrl().toString(),
              "credential",
              "spark:" + secret,
              "io-impl",
              LocalFileIO.class.getName()));
      catalog.createNamespace(Namespace.of("by_spark"));
      assertThat(admin.commit("main").author()).isEqualTo("spark");

      String first =
          OAuth2Util.fetchToken(
                  http, Map.of(), "spark:" + secret, "catalog", "v1/oauth/tokens", Map.of())
              .token();
      var session =
          new OAuth2Util.AuthSession(
              Map.of(),
              AuthConfig.builder()
                  .token(first)
                  .tokenType("urn:ietf:params:oauth:token-type:access_token")
                  .build());
      assertThat(session.refresh(http)).isNotNull();
      assertThat(session.token()).isNotEqualTo(first);
      assertThat(as(session.token()).get("/api/v1/identity").at("/principal")).isEqualTo("spark");

      access.revokeToken(access.tokens("spark", PAGE).items().get(0).id());
      as(session.token()).get("/api/v1/identity").expect(401);
      assertThatThrownBy(catalog::listNamespaces).isInstanceOf(NotAuthorizedException.class);
    }
  }

  @Test
  void theExchangeTakesBasicAndRefusesInOauthsShape() {
    String secret = Secured.token(server, "trino");
    String grant = "grant_type=client_credentials";
    Reply issued = exchange(grant, OAuth2Util.basicAuthHeaders("trino:" + secret)).expect(200);
    assertThat(issued.at("/expires_in")).isEqualTo("3600");
    assertThat(issued.header("Cache-Control")).isEqualTo("no-store");
    Map.of(
            grant + "&client_id=admin&client_secret=" + secret,
            "401 invalid_client",
            grant + "&client_secret=" + secret + "0",
            "401 invalid_client",
            grant,
            "401 invalid_client",
            "grant_type=password",
            "400 unsupported_grant_type",
            "grant_type=urn:ietf:params:oauth:grant-type:token-exchange&subject_token=x",
            "400 invalid_grant",
            "grant_type=%zz",
            "400 invalid_request",
            grant + "&" + grant,
            "400 invalid_request",
            "",
            "400 invalid_request")
        .forEach(
            (form, expected) -> {
              Reply reply = exchange(form, Map.of());
              assertThat(reply.status() + " " + reply.at("/error")).isEqualTo(expected);
              assertThat(reply.at("/error_description")).doesNotContain(secret);
            });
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
  void stalledExchangesGiveWayToOthers() throws IOException {
    List<Socket> stalled = new ArrayList<>();
    try {
      for (int count = 0; count < 100; count++) {
        stalled.add(unfinishedPost(OAUTH, "", 100));
      }
      assertThat(statusOf(stalled.get(0))).isEqualTo("429");
      exchange("grant_type=client_credentials&client_secret=" + Secured.ADMIN_TOKEN, Map.of())
          .expect(200);
      try (Socket large = unfinishedPost(OAUTH, "", 1_000_000)) {
        large.getOutputStream().write(new byte[17_000]);
        assertThat(statusOf(large)).isEqualTo("400");
      }
    } finally {
      for (Socket socket : stalled) {
        socket.close();
      }
    }
  }

  @Test
  void anAdministratorCannotFinishARequestAfterLosingTheGrant() throws IOException {
    String header = "Authorization: Bearer " + Secured.token(server, "former", "admin *") + "\r\n";
    byte[] body = "{\"principal\":\"admin\"}".getBytes(UTF_8);
    try (Socket socket =
        unfinishedPost("/api/v1/tokens", header + "Expect: 100-continue\r\n", body.length)) {
      // The route asks for the body once it has let the request in.
      assertThat(new String(socket.getInputStream().readNBytes(25), UTF_8))
          .isEqualTo("HTTP/1.1 100 Continue\r\n\r\n");
      access.revokeGrant(access.grants("former", null, PAGE).items().get(0).id());
      socket.getOutputStream().write(body);
      assertThat(statusOf(socket)).isEqualTo("403");
    }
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

  private static Socket unfinishedPost(String path, String headers, int bodyBytes)
      throws IOException {
    Socket socket = new Socket(server.url().getHost(), server.port());
    socket.setSoTimeout(60_000);
    socket
        .getOutputStream()
        .write(
            "POST %s HTTP/1.1\r\nHost: localhost\r\n%sContent-Length: %d\r\n\r\n"
                .formatted(path, headers, bodyBytes)
                .getBytes(UTF_8));
    return socket;
  }

  private static String statusOf(Socket socket) throws IOException {
    return new String(socket.getInputStream().readNBytes(12), UTF_8).substring(9);
  }

  private static Rest as(String token) {
    return new Rest(server, "main", "", Map.of("Authorization", "Bearer " + token));
  }

  private static Reply exchange(String form, Map<String, String> headers) {
    return new Reply(
        RestAssured.given()
            .headers(headers)
            .contentType("application/x-www-form-urlencoded")
            .body(form)
            .post(server.url() + OAUTH));
  }

  private static void assertRefused(int status, String words, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            MoraineException.class,
            refusal -> assertThat(refusal.status()).as(refusal.getMessage()).isEqualTo(status))
        .hasMessageContaining(words);
  }
}
