package io.moraine.server.http;

import static io.moraine.server.http.Json.table;
import static io.moraine.server.http.Json.view;
import static io.moraine.server.http.Rest.TABLES;
import static io.moraine.server.http.Rest.VIEWS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What happens to a request before it reaches a route. */
@ExtendWith(SharedServer.class)
class HttpIT {
  @ParameterizedTest
  @ValueSource(strings = {"lake.example", "localhost.example", "127.0.0.1.example:80", "0.0.0.0"})
  void foreignHostIsRefused(String host, MoraineServer server) throws IOException {
    for (String path :
        List.of("/api/v1/info", "/iceberg/v1/config", "/q/metrics", "/q/openapi", "/q/health")) {
      assertThat(raw(server, path, host))
          .as(path)
          .startsWith("HTTP/1.1 403")
          .contains("Host header");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "LOCALHOST:8181", "127.0.0.1", "[::1]:8181"})
  void loopbackHostIsServed(String host, MoraineServer server) throws IOException {
    assertThat(raw(server, "/api/v1/info", host)).startsWith("HTTP/1.1 200");
  }

  @ParameterizedTest
  @ValueSource(strings = {"https://lake.example", "null", "http://127.0.0.1:1", "http://localhost"})
  void foreignOriginIsRefused(String origin, Rest rest) {
    Rest page = rest.with("Origin", origin);
    page.post(TABLES, table("t")).expect(403, "ForbiddenException");
    page.get("/api/v1/refs").expectCode(403, "FOREIGN_ORIGIN");
    rest.with("Origin", rest.server().url().toString()).createTable("t");
  }

  @ParameterizedTest
  @ValueSource(strings = {"%zz", "%", "%2", "%ff", "%c0%af", "x?a=%zz", "x?%=1", ";", ";x/tables"})
  void malformedUrlIsExplained(String end, MoraineServer server) throws IOException {
    assertThat(raw(server, "/iceberg/v1/main/namespaces/" + end, "localhost"))
        .startsWith("HTTP/1.1 400")
        .contains("\"type\":\"BadRequestException\"");
    assertThat(raw(server, "/api/v1/" + end, "localhost"))
        .startsWith("HTTP/1.1 400")
        .contains("\"code\":\"INVALID_REQUEST\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/api/v1/commit?rev=main^",
        "/api/v1/a|b",
        "/api/v1/{x}",
        "/iceberg/v1/main/namespaces/a\\b",
        "/iceberg/v1/{prefix}/namespaces",
        "/iceberg/v1/main/namespaces/é",
        "/iceberg/v1//namespaces",
        "/iceberg/v1/main/namespaces/a;b",
        "/iceberg/v1/main/namespaces/%2E%2E/x",
        "/iceberg",
        "/api/../../x"
      })
  void unescapedCharactersGetAnAnswer(String path, MoraineServer server) throws IOException {
    assertThat(raw(server, path, "localhost")).startsWith("HTTP/1.1 404").contains("\"message\":");
  }

  @Test
  void unknownRouteAndMethodHaveEachApisShape(Rest rest) {
    rest.get("/api/v1/nothing").expectCode(404, "NO_SUCH_ROUTE");
    rest.get("/v1/config").expectCode(404, "NO_SUCH_ROUTE").saying("/iceberg");
    rest.get("nothing").expect(404, "NotFoundException");
    rest.send("PUT", "/api/v1/refs", null).expectCode(405, "METHOD_NOT_ALLOWED");
    rest.send("PUT", "namespaces", null).expectIcebergError(405);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "text/plain",
        "application/x-www-form-urlencoded",
        "multipart/form-data",
        "nonsense"
      })
  void bodyIsJsonWhateverItsContentType(String type, Rest rest) throws IOException {
    String body = "{\"namespace\":[\"n\"]}";
    String request =
        "POST /iceberg/v1/%s/namespaces HTTP/1.1\r\nHost: localhost\r\nContent-Type: %s\r\nContent-Length: %d"
            .formatted(rest.prefix(), type, body.length());
    assertThat(exchange(rest.server(), request, body)).startsWith("HTTP/1.1 200");
  }

  @ParameterizedTest
  @ValueSource(strings = {"text/html", "*/*;q=x", "nonsense", ";;"})
  void replyIsJsonWhateverIsAccepted(String accept, Rest rest) {
    for (String path :
        List.of("/api/v1/info", "/api/v1/ref?name=missing", "/api/nothing", "namespaces")) {
      Reply reply = rest.with("Accept", accept).get(path);
      assertThat(reply.status()).as(reply.text()).isLessThan(500);
      assertThat(reply.json().isObject()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "x"})
  void requestWithoutPathIsNoServerError(String target, MoraineServer server) throws IOException {
    assertThat(raw(server, target, "localhost")).startsWith("HTTP/1.1 4");
  }

  @Test
  void anAbsoluteUrlWithoutPathIsTheRoot(MoraineServer server) throws IOException {
    assertThat(raw(server, "http://localhost", "localhost"))
        .startsWith("HTTP/1.1 200")
        .contains("<title>Moraine</title>");
  }

  @Test
  void brokenUnicodeIsRefusedAnywhereInBody(Rest rest) {
    rest.post("namespaces/db/properties", "{'updates':{'\\ud800':'1'}}")
        .expect(400, "BadRequestException");
    rest.post(VIEWS, view("v").replace("select 1", "\\udc00")).expect(400, "BadRequestException");
    rest.send("POST", "namespaces", new byte[] {'{', '"', (byte) 0xff, '"', ':', '1', '}'})
        .expect(400, "BadRequestException");
  }

  /** HTTP clients would refuse to send these requests, or correct them. */
  private static String raw(MoraineServer server, String path, String host) throws IOException {
    return exchange(server, "GET %s HTTP/1.1\r\nHost: %s".formatted(path, host), "");
  }

  private static String exchange(MoraineServer server, String head, String body)
      throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      socket.setSoTimeout(60_000);
      socket
          .getOutputStream()
          .write((head + "\r\nConnection: close\r\n\r\n" + body).getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
