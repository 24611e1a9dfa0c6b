package io.moraine.server.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.api.AuthMode;
import io.moraine.client.api.SignIn;
import io.moraine.client.api.Token;
import io.moraine.client.api.TokenRequest;
import io.moraine.format.storage.LocalFileIO;
import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Secured;
import io.restassured.RestAssured;
import java.io.IOException;
import java.net.Socket;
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
import org.junit.jupiter.api.Test;

/** Bearer tokens, and the OAuth exchange. {@link TokensIT} runs these. */
abstract class SignInCases extends SecuredCases {
  private static final String OAUTH = "/iceberg/v1/oauth/tokens";

  SignInCases(MoraineServer server) {
    super(server);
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
  void stalledExchangesGiveWayToOthers() throws IOException, InterruptedException {
    List<Socket> stalled = new ArrayList<>();
    try {
      for (int count = 0; count < 100; count++) {
        stalled.add(unfinishedPost(OAUTH, "", 100));
      }
      // A busy event loop may take the first request up after most of the others.
      while (stalled.get(0).getInputStream().available() == 0 && stalled.size() < 500) {
        Thread.sleep(5);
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

  private Reply exchange(String form, Map<String, String> headers) {
    return new Reply(
        RestAssured.given()
            .headers(headers)
            .contentType("application/x-www-form-urlencoded")
            .body(form)
            .post(server.url() + OAUTH));
  }
}
