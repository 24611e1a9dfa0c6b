package io.moraine.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.moraine.client.api.ApiHeaders;
import io.moraine.client.api.Conflict;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import io.moraine.client.api.ServerInfo;
import io.moraine.client.api.Side;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MoraineClientTest {
  private static final String INFO =
      "{\"version\": \"1\", \"defaultBranch\": \"main\", \"warehouse\": \"w\"}";

  private final List<String> requests = new CopyOnWriteArrayList<>();
  private HttpServer server;
  private URI url;
  private MoraineClient client;

  @BeforeEach
  void start() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.start();
    url = URI.create("http://localhost:" + server.getAddress().getPort());
    client = MoraineClient.of(url);
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void sendsNamesInTheQueryAndIdentityInHeaders() {
    var headers = new AtomicReference<String>();
    answer(
        200,
        exchange -> {
          headers.set(
              exchange.getRequestHeaders().getFirst(ApiHeaders.AUTHOR)
                  + " "
                  + exchange.getRequestHeaders().getFirst("Authorization"));
          return ref("x");
        });

    MoraineClient.builder(url.resolve("/lake/"))
        .author("rôle a")
        .token("t0k")
        .build()
        .deleteRef(RefType.BRANCH, "a/b&é+", "c1");

    assertThat(requests)
        .containsExactly("DELETE /lake/api/v1/refs?name=a%2Fb%26%C3%A9%2B&type=branch&expected=c1");
    assertThat(headers).hasValue("r%C3%B4le%20a Bearer t0k");
  }

  @Test
  void leavesAbsentValuesOutOfABody() {
    answer(200, exchange -> "{\"outcome\": \"merged\"}");

    client.merge(MergeRequest.of("etl", "main").withResolution("t", Side.OURS));

    assertThat(requests)
        .containsExactly(
            """
            POST /api/v1/merges{"source":"etl","target":"main","resolutions":{"t":"ours"}}\
            """);
  }

  @Test
  void ignoresFieldsOfANewerServer() {
    answer(200, exchange -> INFO.replace("}", ", \"later\": {\"list\": [1, {}]}}"));

    assertThat(client.info()).isEqualTo(new ServerInfo("1", "main", "w"));
  }

  @Test
  void followsPagesThroughAnEmptyOneAndNoFurtherThanItIsRead() {
    answer(
        200,
        exchange ->
            switch (exchange.getRequestURI().getQuery()) {
              case "limit=1000" -> page(ref("a") + "," + ref("b"), "\"p&2\"");
              case "limit=1000&pageToken=p&2" -> page("", "\"p3\"");
              default -> page(ref("c"), "null");
            });

    assertThat(MoraineClient.<Ref>all(client::refs).limit(2).toList()).hasSize(2);
    assertThat(requests).hasSize(1);
    assertThat(MoraineClient.<Ref>all(client::refs).map(Ref::name)).containsExactly("a", "b", "c");
    assertThat(requests).hasSize(4);
  }

  @Test
  void keepsAllOfAnError() {
    answer(
        409,
        exchange ->
            """
            {"code": "MERGE_CONFLICT", "message": "m", "hint": "h", "later": 1, "conflicts":
              [{"kind": "table", "name": "t", "rule": "r", "message": "m", "hint": "h"}]}
            """);

    MoraineException e = failureOf(() -> client.merge(MergeRequest.of("etl", "main")));

    assertThat(e.status()).isEqualTo(409);
    assertThat(e.code()).isEqualTo("MERGE_CONFLICT");
    assertThat(e.error().hint()).isEqualTo("h");
    assertThat(e.conflicts()).extracting(Conflict::name).containsExactly("t");
  }

  @Test
  void reportsTheReasonOfA401ToAWriteWithoutSendingItAgain() {
    answer(401, exchange -> "{\"code\": \"TOKEN_EXPIRED\", \"message\": \"The token expired\"}");

    MoraineException e = failureOf(() -> client.createBranch("etl", "main"));

    assertThat(e).hasMessage("The token expired");
    assertThat(e.status()).isEqualTo(401);
    assertThat(requests).filteredOn(request -> request.startsWith("POST")).hasSize(1);
  }

  @Test
  void reportsA401ThatOnlyWritesGet() {
    server.createContext("/api/v1/refs", exchange -> send(exchange, 200, page("", "null")));
    answer(401, exchange -> "{\"code\": \"X\", \"message\": \"dropped by the JDK\"}");

    assertThat(failureOf(() -> client.merge(MergeRequest.of("etl", "main"))).code())
        .isEqualTo(MoraineException.UNAUTHENTICATED);
  }

  @Test
  void saysWhenNothingListens() {
    server.stop(0);

    MoraineException e = failureOf(client::info);

    assertThat(e.code()).isEqualTo(MoraineException.UNREACHABLE);
    assertThat(e).hasMessageStartingWith("Cannot reach Moraine at " + url);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | <html>hello</html>
          200 | {"status": "ok"}
          200 | []
          200 | null
          200 | ''
          302 | ''
          404 | <html>not here</html>
          404 | {"code": 404}
          404 | {"error": {"message": "No route", "code": 404}}
          """)
  void saysWhenSomethingElseAnswers(int status, String body) {
    answer(status, exchange -> body);

    assertThat(failureOf(client::info).code()).isEqualTo(MoraineException.UNEXPECTED_ANSWER);
  }

  @Test
  void takesAGatewayErrorForAnUnknownOutcome() {
    answer(504, exchange -> "<html>Gateway Timeout</html>");

    MoraineException e = failureOf(() -> client.createBranch("etl", "main"));

    assertThat(e.code()).isEqualTo(MoraineException.NO_ANSWER);
    assertThat(e.error().hint()).contains("may have taken effect");
  }

  @Test
  void neverRepeatsAWriteWhoseAnswerIsLost() {
    answer(
        200,
        exchange -> {
          throw new IllegalStateException("The server hangs up when a handler throws");
        });

    assertThat(failureOf(() -> client.createBranch("etl", "main")).code())
        .isEqualTo(MoraineException.NO_ANSWER);
    assertThat(failureOf(() -> client.deleteRef(RefType.BRANCH, "etl")).code())
        .isEqualTo(MoraineException.NO_ANSWER);
    assertThat(requests).hasSize(2);
  }

  @Test
  void givesUpOnASilentServer() {
    server.createContext("/", exchange -> {});

    MoraineClient impatient = MoraineClient.builder(url).timeout(Duration.ofMillis(200)).build();

    assertThat(failureOf(impatient::info).code()).isEqualTo(MoraineException.NO_ANSWER);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "localhost:1",
        "ftp://localhost",
        "http://localhost:99999",
        "http://user:secret@localhost",
        "http://localhost/?a=b"
      })
  void refusesAUrlThatNoServerHas(String text) {
    assertThatThrownBy(() -> MoraineClient.of(URI.create(text)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageNotContaining("secret");
  }

  private void answer(int status, Function<HttpExchange, String> body) {
    server.createContext(
        "/",
        exchange -> {
          String sent = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
          requests.add(exchange.getRequestMethod() + " " + exchange.getRequestURI() + sent);
          send(exchange, status, body.apply(exchange));
        });
  }

  private static void send(HttpExchange exchange, int status, String body) throws IOException {
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(body.getBytes(UTF_8));
    exchange.close();
  }

  private static MoraineException failureOf(Runnable call) {
    return catchThrowableOfType(MoraineException.class, call::run);
  }

  private static String ref(String name) {
    return """
    {"name": "%s", "type": "branch", "commit": "c1", "updatedAt": "2026-01-01T00:00:00Z"}
    """
        .formatted(name);
  }

  private static String page(String items, String token) {
    return "{\"items\": [%s], \"nextPageToken\": %s}".formatted(items, token);
  }
}
