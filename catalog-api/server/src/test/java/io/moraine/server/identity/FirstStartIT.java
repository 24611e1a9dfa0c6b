package io.moraine.server.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.AccessClient;
import io.moraine.client.api.AuditEvent;
import io.moraine.client.api.AuditFilter;
import io.moraine.client.api.AuditKind;
import io.moraine.client.api.GrantRequest;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Privilege;
import io.moraine.client.api.Token;
import io.moraine.client.api.TokenRequest;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.PostgresServer;
import io.moraine.testkit.Secured;
import io.restassured.RestAssured;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstStartIT {
  private static final Pattern PRINTED = Pattern.compile("shown only this once: (mrn_\\w+)");

  @TempDir Path folder;

  @Test
  void serversOfAClusterPrintOneTokenSeeEachOthersChangesAndLetAnOperatorBackIn() {
    String database = PostgresServer.shared().newDatabase();
    Supplier<MoraineServer> start =
        () ->
            MoraineServer.builder(folder)
                .database(database, folder.resolve("warehouse"))
                .flags("--auth", "token")
                .start();
    var starting = CompletableFuture.supplyAsync(start);
    try (MoraineServer one = start.get();
        MoraineServer other = starting.join()) {
      List<String> printed =
          Stream.of(one, other).flatMap(server -> printed(server).stream()).toList();
      assertThat(printed).hasSize(1);
      AccessClient admin = Secured.client(one, printed.get(0)).access();
      admin.createPrincipal("etl");
      Token token = admin.createToken(TokenRequest.of("etl"));
      String accessToken =
          RestAssured.given()
              .formParams("grant_type", "client_credentials", "client_secret", token.secret())
              .post(one.url() + "/iceberg/v1/oauth/tokens")
              .path("access_token");

      AccessClient etl = Secured.client(other, accessToken).access();
      assertThat(etl.identity().grants()).isEmpty();
      admin.grant(GrantRequest.toRole("readers", Privilege.READ, "main"));
      admin.assignRole("etl", "readers");
      assertThat(etl.identity().grants()).hasSize(1);
      admin.revokeToken(token.id());
      assertThatThrownBy(etl::identity).hasMessageContaining("not valid");
      assertThat(admin.removePrincipal("etl").roles()).containsExactly("readers");
      assertThat(
              admin
                  .auditLog(
                      AuditFilter.of(AuditKind.ADMINISTRATION).by("admin"), PageRequest.first(9))
                  .items())
          .hasSize(6);

      try (MoraineServer reset =
          Secured.withTokens(MoraineServer.builder(folder))
              .database(database, folder.resolve("warehouse"))
              .flags("--reset-admin-token")
              .start()) {
        assertThat(printed(reset)).isEmpty();
      }
      assertThatThrownBy(admin::identity).hasMessageContaining("not valid");
      Exit forgotten =
          MoraineServer.builder(folder)
              .database(database, folder.resolve("warehouse"))
              .startExpectingFailure();
      assertThat(forgotten.code()).isEqualTo(1);
      assertThat(forgotten.err()).startsWith("error: This catalog has principals").hasLineCount(2);
      assertThat(
              Secured.admin(one)
                  .access()
                  .auditLog(AuditFilter.ALL.by("moraine"), PageRequest.first(9))
                  .items())
          .map(AuditEvent::action)
          .containsExactly("admin.reset", "admin.create");
    }
  }

  @Test
  void badSettingsAreRefusedInOneLine() {
    Exit weak =
        MoraineServer.builder(folder)
            .flags("--auth", "token")
            .environment("MORAINE_ADMIN_TOKEN", "hunter2")
            .startExpectingFailure();
    assertThat(weak.code()).isEqualTo(2);
    assertThat(weak.err())
        .startsWith("error: MORAINE_ADMIN_TOKEN must be")
        .doesNotContain("hunter2");
    assertThat(
            MoraineServer.builder(folder)
                .flags("--auth", "oidc", "--oidc-issuer", "https://127.0.0.1/realm")
                .startExpectingFailure()
                .err())
        .startsWith("error: --auth oidc needs --oidc-audience");
  }

  private static Optional<String> printed(MoraineServer server) {
    return PRINTED.matcher(server.output()).results().map(found -> found.group(1)).findFirst();
  }
}
