package io.moraine.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.ApiJson;
import io.moraine.client.api.GrantRequest;
import io.moraine.client.api.Identity;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Privilege;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.KeycloakServer;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Programs;
import io.moraine.testkit.Project;
import io.moraine.testkit.Secured;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A server with {@code --auth oidc}, and a real Keycloak. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OidcIT {
  private static final String PASSWORD = UUID.randomUUID().toString();
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static final String REALM =
      """
      {"realm": "lake", "enabled": true, "editUsernameAllowed": true, "oauth2DevicePollingInterval": 1,
       "passwordPolicy": "hashAlgorithm(pbkdf2-sha256) and hashIterations(1)",
       "groups": [{"name": "analysts"}],
       "users": [%s],
       "clients": [
        {"clientId": "moraine-cli", "publicClient": true, "directAccessGrantsEnabled": true,
         "attributes": {"oauth2.device.authorization.grant.enabled": "true", "pkce.code.challenge.method": "S256"},
         "protocolMappers": [
          {"name": "audience", "protocol": "openid-connect", "protocolMapper": "oidc-audience-mapper",
           "config": {"included.custom.audience": "moraine", "access.token.claim": "true", "id.token.claim": "true"}},
          {"name": "groups", "protocol": "openid-connect", "protocolMapper": "oidc-group-membership-mapper",
           "config": {"claim.name": "groups", "full.path": "true", "access.token.claim": "true"}}]},
        {"clientId": "other", "publicClient": true, "directAccessGrantsEnabled": true}]}
      """;
  private static final String USER =
      """
      {"username": "%s", "enabled": true, "email": "%1$s@lake.test", "firstName": "A", "lastName": "B",
       "groups": [%s], "realmRoles": ["offline_access"], "clientRoles": {"account": ["manage-account"]},
       "credentials": [{"type": "password", "value": "%s"}]}
      """;

  @TempDir static Path data;
  private static KeycloakServer keycloak;
  private static MoraineServer server;

  @BeforeAll
  static void start() {
    String users =
        Stream.of("analyst", "outsider", "admin", "leaver")
            .map(
                name ->
                    USER.formatted(name, name.equals("analyst") ? "\"analysts\"" : "", PASSWORD))
            .collect(Collectors.joining(","));
    keycloak = KeycloakServer.launch("lake", REALM.formatted(users));
    server =
        MoraineServer.builder(data)
            .environment("MORAINE_ADMIN_TOKEN", Secured.ADMIN_TOKEN)
            .flags(
                "--auth",
                "oidc",
                "--oidc-issuer",
                keycloak.issuer().toString(),
                "--oidc-audience",
                "moraine",
                "--oidc-client-id",
                "moraine-cli")
            .start();
    Secured.admin(server).access().grant(GrantRequest.toRole("analysts", Privilege.READ, "main"));
    // The server is up before its provider, and must find it later.
    assertRefused(500, "cannot check tokens", unsigned("one"));
    keycloak.awaitReady();
  }

  @AfterAll
  static void stop() {
    keycloak.close();
    server.close();
    assertThat(server.output()).doesNotContain("eyJ");
  }

  @Test
  @Order(1)
  void groupsAreRoles() throws Exception {
    MoraineClient analyst = Secured.client(server, token("analyst"));
    Identity identity = analyst.access().identity();
    assertThat(identity.principal()).isEqualTo("analyst");
    assertThat(identity.roles()).containsExactly("analysts");
    assertThat(analyst.ref("main").name()).isEqualTo("main");

    MoraineClient outsider = Secured.client(server, token("outsider"));
    assertThatThrownBy(() -> outsider.createBranch("own", "main"))
        .hasMessageContaining("outsider lacks");
    Secured.grant(server, "outsider", "write *");
    outsider.createBranch("own", "main");
    assertThat(outsider.reflog("own", PageRequest.first(1)).items().get(0).author())
        .isEqualTo("outsider");
  }

  @Test
  @Order(2)
  void onlyAccessTokensForThisAudienceCount() throws Exception {
    assertRefused(
        401,
        "not for the audience moraine",
        tokens("analyst", "other").get("access_token").asText());
    JsonNode tokens = tokens("analyst", "moraine-cli");
    assertRefused(401, "ID token", tokens.get("id_token").asText());
    assertRefused(401, "OIDC token", tokens.get("refresh_token").asText());
    String[] own = tokens.get("access_token").asText().split("\\.", -1);
    String[] other = token("outsider").split("\\.", -1);
    assertRefused(401, "OIDC token", own[0] + "." + own[1] + "." + other[2]);
    assertRefused(401, "OIDC token", unsigned("unknown"));
    assertRefused(401, "malformed", "eyJhYg.eyJhYg.c");
  }

  @Test
  @Order(3)
  void aNameIsOnePrincipals() throws Exception {
    assertRefused(401, "belongs to a service principal", token("admin"));
    Secured.client(server, token("leaver")).access().identity();
    assertThatThrownBy(() -> Secured.admin(server).access().createPrincipal("leaver"))
        .hasMessageContaining("already");

    rename("leaver", "left");
    rename("outsider", "leaver");
    assertRefused(401, "belongs to another account", token("leaver"));
  }

  @Test
  @Order(4)
  void theCliSignsInByDeviceFlowAndRenews(@TempDir Path state) throws Exception {
    Shell shell = new Shell(server.url(), state);
    var shown = new ByteArrayOutputStream();
    var login = CompletableFuture.supplyAsync(() -> shell.run(List.of("login"), shown, shown));
    while (!shown.toString(UTF_8).contains("confirm the code") && !login.isDone()) {
      Thread.onSpinWait();
    }
    confirmInBrowser(found("Open (\\S+)", shown.toString(UTF_8)));
    assertThat(login.get()).as(shown::toString).isZero();
    assertThat(shell.run("whoami").out()).startsWith("analyst (user)\nRoles: analysts\n");

    Path file = state.resolve("moraine/logins/http_localhost_" + server.port() + ".json");
    expire(file);
    assertThat(shell.run("whoami").code()).as(shell::transcript).isZero();
    expire(file);
    Exit python =
        ChildProcess.run(
            List.of(
                Programs.requirePython("pyiceberg").toString(),
                "-B",
                "-c",
                "import moraine; print(moraine.Moraine().catalog().list_namespaces())"),
            Map.of(
                "PYTHONPATH",
                Project.root().resolve("catalog-api/python/src").toString(),
                "XDG_STATE_HOME",
                state.toString(),
                "MORAINE_URL",
                server.url().toString()));
    assertThat(python.out()).as(python.err()).isEqualTo("[]\n");
    assertThat(shell.run("whoami").code()).as(shell::transcript).isZero();

    byte[] copy = Files.readAllBytes(file);
    assertThat(shell.run("logout").err()).isEmpty();
    expire(Files.write(file, copy));
    assertThat(shell.run("whoami").err()).contains("Your login has ended");
  }

  @Test
  @Order(5)
  void knownKeysAndOwnTokensOutlastTheProvider() throws Exception {
    String token = token("analyst");
    keycloak.close();
    assertThat(Secured.client(server, token).access().identity().principal()).isEqualTo("analyst");
    assertThat(Secured.admin(server).access().identity().administrator()).isTrue();
  }

  private static void expire(Path file) throws IOException {
    var login = (ObjectNode) ApiJson.newMapper().readTree(file.toFile());
    Files.writeString(file, login.put("expiresAt", 0).put("token", "expired").toString());
  }

  private static void confirmInBrowser(String url) throws Exception {
    Map<String, String> cookies = new HashMap<>();
    String action = "<form[^>]* action=\"([^\"]+)\"";
    String signIn = browse(HttpRequest.newBuilder(URI.create(url)), cookies);
    String consent =
        browse(form(found(action, signIn), "username=analyst&password=" + PASSWORD), cookies);
    browse(
        form(
            found(action, consent),
            "accept=Yes&code=" + found("name=\"code\" value=\"([^\"]+)\"", consent)),
        cookies);
  }

  /** Browsers send secure cookies to loopback, and the JDK's cookie store does not. */
  private static String browse(HttpRequest.Builder request, Map<String, String> cookies)
      throws Exception {
    HttpResponse<String> page =
        HTTP.send(
            request.header("Cookie", String.join("; ", cookies.values())).build(),
            HttpResponse.BodyHandlers.ofString());
    page.headers()
        .allValues("Set-Cookie")
        .forEach(cookie -> cookies.put(cookie.split("=", 2)[0], cookie.split(";", 2)[0]));
    Optional<String> next = page.headers().firstValue("Location");
    return next.isPresent()
        ? browse(HttpRequest.newBuilder(keycloak.issuer().resolve(next.get())), cookies)
        : page.body();
  }

  private static HttpRequest.Builder form(String url, String body) {
    return HttpRequest.newBuilder(keycloak.issuer().resolve(url.replace("&amp;", "&")))
        .header("Content-Type", "application/x-www-form-urlencoded")
        .POST(HttpRequest.BodyPublishers.ofString(body));
  }

  private static String found(String pattern, String text) {
    Matcher match = Pattern.compile(pattern).matcher(text);
    assertThat(match.find()).as(text).isTrue();
    return match.group(1);
  }

  /** As users can on their account page. */
  private static void rename(String from, String to) throws Exception {
    String profile =
        "{\"username\":\"%s\",\"email\":\"%s@lake.test\",\"firstName\":\"A\",\"lastName\":\"B\"}"
            .formatted(to, from);
    var request =
        HttpRequest.newBuilder(URI.create(keycloak.issuer() + "/account/"))
            .header("Authorization", "Bearer " + token(from))
            .header("Content-Type", "application/json")
            .header("Accept", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(profile));
    assertThat(HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()).statusCode())
        .isEqualTo(204);
  }

  private static String token(String user) throws Exception {
    return tokens(user, "moraine-cli").get("access_token").asText();
  }

  private static JsonNode tokens(String user, String client) throws Exception {
    var request =
        form(
            keycloak.issuer() + "/protocol/openid-connect/token",
            "grant_type=password&scope=openid&client_id=%s&username=%s&password=%s"
                .formatted(client, user, PASSWORD));
    HttpResponse<String> reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    return ApiJson.newMapper().readTree(reply.body());
  }

  private static String unsigned(String keyId) {
    return Stream.of(
            "{\"alg\":\"RS256\",\"kid\":\"" + keyId + "\"}", "{\"exp\":9999999999}", "signature")
        .map(part -> Base64.getUrlEncoder().withoutPadding().encodeToString(part.getBytes(UTF_8)))
        .collect(Collectors.joining("."));
  }

  private static void assertRefused(int status, String words, String token) {
    assertThatThrownBy(Secured.client(server, token)::info)
        .as(server::output)
        .isInstanceOfSatisfying(
            MoraineException.class,
            refusal -> assertThat(refusal.status()).as(server::output).isEqualTo(status))
        .hasMessageContaining(words);
  }
}
