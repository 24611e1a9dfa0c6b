package io.moraine.server.startup;

import static io.restassured.RestAssured.given;
import static org.assertj.core.api.Assertions.assertThat;
import static org.hamcrest.Matchers.containsString;
import static org.hamcrest.Matchers.equalTo;

import io.moraine.core.error.Limit;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Project;
import io.restassured.response.ValidatableResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsIT {
  @TempDir static Path folder;
  private static MoraineServer server;

  @BeforeAll
  static void start() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("moraine.properties"),
            """
            # The flag and the variable both beat this one.
            max-name-bytes = 10
            max-namespace-depth = 1
            warehouse = %s
            io.s3.endpoint = http://127.0.0.1:1
            io.client.region = from-file
            io.s3.path-style-access = false
            io.s3.secret-access-key = hush
            """
                .formatted(folder.resolve("lake")));
    server =
        MoraineServer.builder(folder.resolve("data"))
            .environment("MORAINE_CONFIG", config.toString())
            .environment("MORAINE_MAX_NAME_BYTES", "20")
            .environment("MORAINE_MAX_NAMESPACE_DEPTH", "2")
            .environment("MORAINE_IO", "client.region=from-variable,s3.path-style-access=false")
            .flags("--max-name-bytes", "30", "--io", "s3.path-style-access=true")
            // The largest value, from which the number of threads is derived.
            .flags("--max-branch-queue", Integer.toString(1 << 30))
            .start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  void aFlagBeatsAVariable() {
    createNamespace("n".repeat(31)).statusCode(400).body(containsString("max-name-bytes (30)"));
  }

  @Test
  void aVariableBeatsTheFile() {
    createNamespace("a", "b", "c").statusCode(400).body(containsString("max-namespace-depth (2)"));
  }

  @Test
  void theFileBeatsTheDefault() {
    assertThat(folder.resolve("lake")).isNotEmptyDirectory();
    assertThat(folder.resolve("data/warehouse")).doesNotExist();
  }

  @Test
  void ioPropertiesAreCombinedKeyByKeyAndSecretsStayInTheServer() {
    var reply = given().get(server.icebergUrl() + "/v1/config");

    assertThat(reply.jsonPath().<String, String>getMap("defaults"))
        .containsEntry("s3.endpoint", "http://127.0.0.1:1")
        .containsEntry("client.region", "from-variable")
        .containsEntry("s3.path-style-access", "true");
    assertThat(reply.asString() + server.output()).doesNotContain("hush");
  }

  @Test
  void servesHealthAndMetrics() {
    given().get(server.url() + "/q/health/live").then().statusCode(200);
    given()
        .get(server.url() + "/q/health/ready")
        .then()
        .statusCode(200)
        .body("checks.find { it.name == 'version-store' }.status", equalTo("UP"));
    given()
        .get(server.url() + "/q/metrics")
        .then()
        .body(containsString("http_server_requests_seconds"));
  }

  @Test
  void theDocumentationListsEverySettingAndTheLimitsDefaults() throws IOException {
    String page = Files.readString(Project.root().resolve("docs/configuration.md"));
    String help;
    try (ChildProcess process = ServerJar.start(Map.of(), "serve", "--help")) {
      help = process.awaitExit().out();
    }

    assertThat(Pattern.compile("--[a-z-]+").matcher(help).results().map(match -> match.group()))
        .contains("--data", "--max-branch-queue")
        .allSatisfy(flag -> assertThat(page).contains(flag));
    for (Limit limit : Limit.values()) {
      assertThat(page).contains("| `--%s` | %s ".formatted(limit.setting(), limit.defaultValue()));
    }
  }

  private static ValidatableResponse createNamespace(String... parts) {
    return given()
        .contentType("application/json")
        .body(Map.of("namespace", parts))
        .post(server.icebergUrl() + "/v1/main/namespaces")
        .then();
  }
}
