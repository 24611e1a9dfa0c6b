package io.moraine.server.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.moraine.client.AccessClient;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.AuditFilter;
import io.moraine.client.api.Grant;
import io.moraine.client.api.GrantRequest;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PrincipalKind;
import io.moraine.client.api.Privilege;
import io.moraine.client.api.ReflogEntry;
import io.moraine.client.api.Role;
import io.moraine.client.api.Token;
import io.moraine.client.api.TokenRequest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Secured;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Who may manage principals, roles, tokens and grants. {@link TokensIT} runs these. */
abstract class GrantCases extends SecuredCases {

  GrantCases(MoraineServer server) {
    super(server);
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
}
