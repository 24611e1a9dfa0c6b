package io.moraine.server.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.client.api.ExpireRequest;
import io.moraine.server.http.Json;
import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Project;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server with a small heap and a JSON log, under more than it can take. */
class OverloadIT {
  private static final int PLACES = 40;
  private static final String REFUSED = "moraine_requests_refused_total";

  @TempDir static Path data;
  private static MoraineServer server;

  @BeforeAll
  static void start() {
    server =
        MoraineServer.builder(data)
            .jvmOptions("-Xmx192m")
            .flags(
                "--max-requests",
                "" + PLACES,
                "--log-format",
                "json",
                "--log-level",
                "debug",
                "--access-log")
            .start();
  }

  @AfterEach
  void allIsGivenBack() {
    Metrics.await(server, 0, "moraine_requests_in_flight");
    Metrics.await(server, 0, "moraine_request_memory_used_bytes");
  }

  @AfterAll
  static void everyLineOfTheLogIsJson() {
    Exit exit = server.stop();
    assertThat(exit.out()).isEqualTo("Moraine is listening on " + server.url() + "\n");
    assertThat(exit.err().lines().map(Json::parse))
        .isNotEmpty()
        .allMatch(line -> line.has("timestamp") && line.has("level") && line.has("message"));
    assertThat(exit.err()).contains("Shutting down").doesNotContain("hush", "rev=", "OutOfMemory");
  }

  @Test
  void pastTheLastPlaceOnlyProbesAndScrapesAreServed() throws IOException {
    Rest rest = Rest.onNewBranch(server, "places");
    String body = "{\"namespace\":[\"patient\"]}";
    List<SlowClient> senders = new ArrayList<>();
    Metrics.await(server, 0, "moraine_requests_in_flight");
    while (senders.size() < PLACES) {
      senders.add(SlowClient.sender(rest, body.length()));
    }
    Metrics.await(server, PLACES, "moraine_requests_in_flight");
    double before = Metrics.value(server, REFUSED, "reason=requests");

    Reply refused =
        rest.post(Rest.TABLES, Json.table("confidential"))
            .expectIcebergError(429)
            .saying("max-requests (40)");
    assertThat(refused.header("Retry-After")).isEqualTo("1");
    assertThat(refused.header(RequestIds.HEADER)).isNotBlank();
    rest.get("/api/v1/info").expectCode(429, "BUSY");
    rest.load("confidential").expect(429);
    rest.get("/q/health/live").expect(200);
    assertThat(rest.get("/q/health/ready").expect(200).json().get("checks"))
        .hasSize(2)
        .allMatch(check -> !check.has("data"));
    assertThat(Metrics.value(server, REFUSED, "reason=requests")).isEqualTo(before + 3);
    assertThat(Metrics.page(server)).doesNotContain("confidential", "/places/");

    senders.get(0).send(body);
    assertThat(senders.get(0).status()).isEqualTo(200);
    for (SlowClient sender : senders) {
      sender.close();
    }
    Metrics.await(server, 0, "moraine_requests_in_flight");
    rest.load("confidential").expect(404);
  }

  /** Admitted together, the first forty would need five times the heap. */
  @Test
  void aFloodOfLargeBodiesIsAppliedOrRefusedWhole() throws IOException {
    Rest rest = Rest.onNewBranch(server, "flood");
    HttpClient http = HttpClient.newHttpClient();
    Map<String, HttpRequest> requests = new LinkedHashMap<>();
    for (int i = 0; i < 60; i++) {
      byte[] body = i % 2 == 0 ? Bodies.bushy("n" + i, 600_000) : Bodies.plain("n" + i, 4 << 20);
      var request =
          HttpRequest.newBuilder(URI.create(server.icebergUrl() + "/v1/flood/namespaces"));
      switch (i % 3) {
        case 0 -> request.POST(BodyPublishers.ofByteArray(body));
        case 1 -> request.POST(BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)));
        default ->
            request
                .header("Content-Encoding", "gzip")
                .POST(BodyPublishers.ofByteArray(Bodies.gzip(body)));
      }
      requests.put("n" + i, request.build());
    }
    Map<String, CompletableFuture<HttpResponse<String>>> replies = new LinkedHashMap<>();
    requests.forEach(
        (name, request) ->
            replies.put(name, http.sendAsync(request, HttpResponse.BodyHandlers.ofString())));

    List<String> applied = new ArrayList<>(List.of("db"));
    replies.forEach(
        (name, pending) -> {
          HttpResponse<String> reply = pending.join();
          if (reply.statusCode() == 200) {
            applied.add(name);
          } else {
            assertThat(reply.statusCode()).as(reply.body()).isEqualTo(429);
            assertThat(reply.headers().firstValue("Retry-After")).hasValue("1");
          }
        });
    assertThat(applied).hasSizeBetween(2, requests.size());
    assertThat(rest.get("namespaces").json().get("namespaces"))
        .map(name -> name.get(0).asText())
        .containsExactlyInAnyOrderElementsOf(applied);
    assertThat(Metrics.value(server, REFUSED, "reason=memory")).isPositive();
    Metrics.await(server, 0, "moraine_requests_in_flight");
    rest.send("POST", "namespaces", Bodies.bushy("after", 600_000)).expect(200);
  }

  @Test
  void aBodyThatCouldNeverFitIsNotToBeRetried() throws IOException {
    Rest.on(server, "main")
        .with("Content-Encoding", "gzip")
        .send("POST", "namespaces", Bodies.gzip(Bodies.bushy("n", 8 << 20)))
        .expectIcebergError(413)
        .saying("max-request-memory-bytes");
  }

  @Test
  void theRestOfARefusedBodyIsThrownAway() throws IOException {
    String mebibyte = " ".repeat(1 << 20);
    try (SlowClient sender = SlowClient.sender(Rest.on(server, "main"), 300 << 20)) {
      for (int sent = 0; sent < 300; sent++) {
        sender.send(mebibyte);
      }
      assertThat(sender.status()).isEqualTo(413);
    }
  }

  @Test
  void repliesThatNobodyReadsKeepOutOnlyLargeRequests() throws IOException {
    Rest rest = Rest.onNewBranch(server, "readers");
    Bodies.createLargeTable(rest, "large");
    List<SlowClient> readers = new ArrayList<>();
    int status = 200;
    while (status == 200 && readers.size() < PLACES) {
      readers.add(SlowClient.reader(rest, "large"));
      status = readers.get(readers.size() - 1).status();
      // Until it is over it also holds its reservation, for which the next would be refused early.
      Metrics.await(server, 0, "moraine_requests_in_flight");
    }
    assertThat(status).isEqualTo(429);
    assertThat(Metrics.value(server, "moraine_request_memory_used_bytes"))
        .isBetween(
            5.0 * Bodies.LARGE_TABLE_BYTES,
            Metrics.value(server, "moraine_request_memory_limit_bytes"));
    rest.update("large", Json.setProperty("k", "v")).expectIcebergError(429);
    rest.createTable("small");
    rest.load("small").expect(200);

    for (SlowClient reader : readers) {
      reader.close();
    }
    Metrics.await(server, 0, "moraine_request_memory_used_bytes");
    assertThat(rest.load("large").expect(200).json().at("/metadata/properties").has("k")).isFalse();
  }

  @Test
  void aRequestsIdIsInItsReplyAndInEachOfItsLines() throws IOException {
    Rest rest = Rest.onNewBranch(server, "ids");
    rest.createTable("t");
    Path damaged = Files.writeString(data.resolve("warehouse/list.avro"), "not Avro");
    rest.commit(
            "t", Json.append(1).replace("file:///nowhere/snap-1.avro", damaged.toUri().toString()))
        .expect(200);
    Reply failed =
        rest.with(RequestIds.HEADER, "etl-7")
            .with("Authorization", "Bearer hush")
            .get("/api/v1/rows?rev=ids&table=db.t")
            .expect(500);

    assertThat(failed.header(RequestIds.HEADER)).isEqualTo("etl-7");
    Metrics.until("two lines", () -> linesOf("etl-7").size() == 2);
    assertThat(linesOf("etl-7").get(0).get("level").asText()).isEqualTo("ERROR");
    JsonNode access = linesOf("etl-7").get(1).get("mdc");
    assertThat(access.get("status").asText()).isEqualTo("500");
    assertThat(access.get("path").asText()).isEqualTo("/api/v1/rows");
    for (String malformed : List.of("a b", "\"", "x".repeat(129))) {
      assertThat(rest.with(RequestIds.HEADER, malformed).get("/nothing").header(RequestIds.HEADER))
          .matches("[0-9a-f-]{36}");
    }
  }

  @Test
  void metricsCountCommitsConflictsCacheHitsAndJobs() throws IOException {
    Rest rest = Rest.onNewBranch(server, "counted");
    rest.createTable("t");
    Rest other = rest.fork("other");
    double commits =
        Metrics.value(server, "moraine_commit_duration_seconds_bucket", "kind=write", "le=+Inf");
    double hits = Metrics.value(server, "moraine_cache_hits_total", "cache=metadata");

    rest.append("t", 1);
    rest.commit("t", Json.append(1)).expect(409);
    rest.update("t", Json.setProperty("k", "ours")).expect(200);
    other.update("t", Json.setProperty("k", "theirs")).expect(200);
    rest.post("/api/v1/merges", "{'source':'counted-other','target':'counted'}").expect(409);
    rest.send("PROPFIND", "/api/v1/refs", null).expect(405);

    assertThat(Metrics.value(server, "moraine_commit_duration_seconds_count", "kind=write"))
        .isEqualTo(commits + 3);
    assertThat(Metrics.value(server, "moraine_conflicts_total", "kind=commit")).isEqualTo(1);
    assertThat(Metrics.value(server, "moraine_conflicts_total", "kind=merge")).isEqualTo(1);
    assertThat(Metrics.value(server, "moraine_cache_hits_total", "cache=metadata"))
        .isGreaterThan(hits);
    assertThat(Metrics.value(server, "moraine_commit_queue_depth")).isZero();
    assertThat(Metrics.value(server, "moraine_cache_hits_total", "cache=tree")).isPositive();
    assertThat(Metrics.value(server, "moraine_jobs_ended_total", "kind=expire", "state=succeeded"))
        .isZero();
    server.client().jobs().startExpire(ExpireRequest.of("db.t", "counted-other"));
    Metrics.await(server, 1, "moraine_jobs_ended_total", "kind=expire", "state=succeeded");
    assertThat(Metrics.value(server, "moraine_jobs", "kind=expire", "state=running")).isZero();
    String page = Metrics.page(server);
    String docs = Files.readString(Project.root().resolve("docs/operations.md"));
    assertThat(
            page.lines()
                .filter(line -> line.startsWith("moraine_"))
                .map(line -> line.replaceFirst("(_bucket|_count|_sum|_max)?[{ ].*", "")))
        .allSatisfy(name -> assertThat(docs).contains("`" + name + "`"));
    assertThat(page).contains("/tables/{table}").doesNotContain("counted", "PROPFIND");
  }

  @Test
  void aRoutesLabelLeavesOutThePatternsOfItsParameters() {
    Rest.on(server, "main").get("/api/v2/trees/main/diff/main").expect(200);

    Metrics.until(
        "the request to be counted", () -> Metrics.page(server).contains("uri=\"/api/v2/"));
    assertThat(Metrics.page(server)).contains("uri=\"/api/v2/trees/{from}/diff/{to}\"");
  }

  private static List<JsonNode> linesOf(String id) {
    return server
        .output()
        .lines()
        .filter(line -> line.contains("\"requestId\":\"" + id + "\"") && line.endsWith("}"))
        .map(Json::parse)
        .toList();
  }
}
