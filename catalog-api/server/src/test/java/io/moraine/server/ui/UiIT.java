package io.moraine.server.ui;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Secured;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The UI's files on a server that asks for tokens, from a folder that stands in for the bundle. */
class UiIT {
  private static final String INDEX = "<!doctype html><title>index</title>";
  private static final String SCRIPT = "export const words = '%s';".formatted("größe ".repeat(200));

  private static Path bundle;
  private static MoraineServer server;
  private static Rest anyone;
  private static Rest browser;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    bundle = folder.resolve("bundle");
    Files.createDirectories(bundle.resolve("assets"));
    Files.writeString(bundle.resolve("index.html"), INDEX);
    Files.writeString(bundle.resolve("assets/app-1a.js"), SCRIPT);
    Files.writeString(bundle.resolve("favicon.svg"), "<svg/>");
    Files.writeString(folder.resolve("outside.txt"), "outside");
    server =
        Secured.withTokens(MoraineServer.builder(folder.resolve("data")))
            .jvmOptions("-Dmoraine.ui.dir=" + bundle)
            .start();
    anyone = new Rest(server, "main", "main", Map.of());
    browser = anyone.with("Accept", "text/html,application/xhtml+xml,*/*;q=0.8");
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/",
        "/index.html",
        "/compare?base=main&head=etl/may",
        "/admin/jobs",
        "/apis",
        "/no.html"
      })
  void everyPageIsTheIndex(String path) {
    Reply page = browser.get(path).expect(200);

    assertThat(page.text()).isEqualTo(INDEX);
    assertThat(page.header("Content-Type")).isEqualTo("text/html; charset=utf-8");
    assertThat(page.header("Cache-Control")).isEqualTo("no-store");
    assertThat(page.header("X-Content-Type-Options")).isEqualTo("nosniff");
    assertThat(page.header("Referrer-Policy")).isEqualTo("same-origin");
    assertThat(page.header("Content-Security-Policy"))
        .isEqualTo(
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
                + " font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'self';"
                + " frame-ancestors 'none'; require-trusted-types-for 'script'");
  }

  @Test
  void thePageMayCallTheOriginOfTheOidcProvider() {
    assertThat(UiFilter.securityPolicy(URI.create("https://id.example:8443/realms/a;b")))
        .contains("; connect-src 'self' https://id.example:8443; base-uri");
    assertThat(UiFilter.securityPolicy(URI.create("https://id.example/")))
        .contains("; connect-src 'self' https://id.example; base-uri");
  }

  @Test
  void assetsAreImmutableAndCompressedForThoseWhoAsk() throws IOException, InterruptedException {
    Reply gzipped =
        anyone.with("Accept-Encoding", "br, gzip;q=0.5").get("/assets/app-1a.js").expect(200);

    assertThat(gzipped.text()).isEqualTo(SCRIPT);
    assertThat(gzipped.header("Content-Encoding")).isEqualTo("gzip");
    assertThat(gzipped.header("Content-Type")).isEqualTo("text/javascript; charset=utf-8");
    assertThat(gzipped.header("Cache-Control")).isEqualTo("public, max-age=31536000, immutable");
    // Not through rest-assured, which always asks for gzip.
    HttpClient client = HttpClient.newHttpClient();
    for (String encodings : List.of("identity", "gzip;q=0", "br, gzip; q=0.0")) {
      HttpRequest request =
          HttpRequest.newBuilder(server.url().resolve("/assets/app-1a.js"))
              .header("Accept-Encoding", encodings)
              .build();
      assertThat(client.send(request, HttpResponse.BodyHandlers.ofString()).body())
          .as(encodings)
          .isEqualTo(SCRIPT);
    }
    assertThat(anyone.get("/favicon.svg").expect(200).header("Cache-Control"))
        .isEqualTo("no-store");
    anyone.head("/").expect(200);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/assets",
        "/assets/",
        "/assets/old-2b.js",
        "/assets/..%2F..%2Foutside.txt",
        "/assets/a%00.js"
      })
  void aMissingAssetIsNotThePage(String path) {
    assertThat(browser.get(path).expectCode(404, "NO_SUCH_ROUTE").header("Cache-Control")).isNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/api",
        "/api/v1/refs",
        "/%61pi/v1/refs",
        "/assets/../api/v1/refs",
        "/iceberg/v1/config",
        "/q/metrics"
      })
  void askingForHtmlOpensNoRoute(String path) {
    browser.get(path).expect(401);
  }

  @Test
  void otherRequestsAreAnsweredAsWithoutAUi() {
    browser.post("/", "{}").expect(401);
    anyone.get("/history").expect(401);
    String bearer = "Bearer " + Secured.ADMIN_TOKEN;
    anyone.with("Authorization", bearer).get("/history").expectCode(404, "NO_SUCH_ROUTE");
    browser.with("Authorization", bearer).get("/api/v1/nothing").expectCode(404, "NO_SUCH_ROUTE");
  }

  @Test
  void withoutABundleThePageSaysHowToGetOne() throws IOException {
    Files.delete(bundle.resolve("index.html"));
    try {
      anyone.get("/").expect(200).saying("left out of this build").saying("Node 20.19");
    } finally {
      Files.writeString(bundle.resolve("index.html"), INDEX);
    }
  }
}
