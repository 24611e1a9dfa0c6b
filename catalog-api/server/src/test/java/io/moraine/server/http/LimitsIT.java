package io.moraine.server.http;

import static io.moraine.server.http.Json.append;
import static io.moraine.server.http.Json.change;
import static io.moraine.server.http.Json.rename;
import static io.moraine.server.http.Json.setProperty;
import static io.moraine.server.http.Json.table;
import static io.moraine.server.http.Json.transaction;
import static io.moraine.server.http.Json.view;
import static io.moraine.server.http.Rest.TABLES;
import static io.moraine.server.http.Rest.VIEWS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.ApiHeaders;
import io.moraine.testkit.MoraineServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Each limit lets through what is at it, and refuses by name what is past it. */
@ExtendWith(SharedServer.class)
class LimitsIT {
  @TempDir static Path data;
  private static MoraineServer strict;

  @BeforeAll
  static void start() {
    strict =
        MoraineServer.builder(data)
            .flags(
                "--max-request-bytes",
                "4096",
                "--max-transaction-tables",
                "2",
                "--max-branch-queue",
                "1")
            .start();
  }

  @AfterAll
  static void stop() {
    strict.close();
  }

  @Test
  void requestBytes() throws IOException {
    Rest rest = Rest.onNewBranch(strict, "bytes");
    rest.post("namespaces", "%-4096s".formatted("{'namespace':['a']}")).expect(200);
    String large = "%-4097s".formatted("{\"namespace\":[\"b\"]}");
    rest.post("namespaces", large).expectIcebergError(413).saying("max-request-bytes (4096)");
    rest.post("/api/v1/refs", large).expectCode(413, "REQUEST_TOO_LARGE");
    rest.post("namespaces", " ".repeat(8 << 20)).expectIcebergError(413);

    Rest zipped = rest.with("Content-Encoding", "gzip");
    zipped.send("POST", "namespaces", gzip(large)).expectIcebergError(413);
    zipped.send("POST", "namespaces", gzip(large.strip())).expect(200);
    zipped.post("namespaces", large.strip()).expectIcebergError(400);
    rest.with("Content-Encoding", "br").post("namespaces", "{}").expectIcebergError(400);
  }

  @Test
  void gzipBombIsNotUnpacked(Rest rest) throws IOException {
    // Members of a gzip stream may follow each other: these are 8 GiB in 8 MiB.
    byte[] member = gzip(" ".repeat(8 << 20));
    ByteArrayOutputStream bomb = new ByteArrayOutputStream();
    IntStream.range(0, 1024).forEach(i -> bomb.writeBytes(member));
    rest.with("Content-Encoding", "gzip")
        .send("POST", "namespaces", bomb.toByteArray())
        .expectIcebergError(413)
        .saying("max-request-bytes (33554432)");
  }

  @Test
  void jsonDepth(Rest rest) {
    Function<Integer, String> nested =
        depth -> "{'namespace':['n'],'x':" + "[".repeat(depth - 1) + "]".repeat(depth - 1) + "}";
    rest.post("namespaces", nested.apply(201))
        .expectIcebergError(400)
        .saying("max-json-depth (200)");
    rest.post("/api/v1/merges", nested.apply(100_000)).expectCode(400, "LIMIT_EXCEEDED");
    rest.post("namespaces", nested.apply(200)).expect(200);
  }

  @Test
  void nameBytes(Rest rest) {
    String longest = "é".repeat(512);
    rest.createTable(longest);
    String name = longest + "x";
    Stream.of(
            rest.post(TABLES, table(name)),
            rest.post(VIEWS, view(name)),
            rest.post("tables/rename", rename(longest, name)),
            rest.post("namespaces", "{'namespace':['%s']}".formatted(name)),
            rest.post("/api/v1/refs", "{'type':'tag','name':'%s'}".formatted(name)))
        .forEach(reply -> reply.expect(400).saying("max-name-bytes (1024)"));
    Rest.onNewBranch(rest.server(), longest).createTable("t");
  }

  @Test
  void namespaceDepth(Rest rest) {
    List<String> deepest = Collections.nCopies(32, "é".repeat(512));
    rest.createNamespace(deepest.toArray(String[]::new));
    String path = "namespaces/" + URLEncoder.encode(String.join("\u001f", deepest), UTF_8);
    rest.post(path + "/tables", table("a")).expect(200);
    rest.post(path + "/tables", table("b")).expect(200);
    String token = rest.get(path + "/tables?pageToken=&pageSize=1").at("/next-page-token");
    assertThat(rest.get(path + "/tables?pageToken=" + token).at("/identifiers/0/name"))
        .isEqualTo("b");
    rest.post("namespaces", "{'namespace':['a'%s]}".formatted(",'a'".repeat(32)))
        .expectIcebergError(400)
        .saying("max-namespace-depth (32)");
  }

  @Test
  void namespacePropertiesBytes(Rest rest) {
    String update = "{'updates':{'KEY':'" + "x".repeat(40_000) + "'}}";
    rest.post("namespaces/db/properties", update).expect(200);
    rest.post("namespaces/db/properties", update.replace("KEY", "other"))
        .expectIcebergError(400)
        .saying("max-namespace-properties-bytes (65536)");
  }

  @Test
  void messageBytes(Rest rest) {
    String longest = "x".repeat(65_536);
    rest.with(ApiHeaders.MESSAGE, longest).createTable("t");
    rest.with(ApiHeaders.MESSAGE, longest + "x")
        .post(TABLES, table("u"))
        .expectIcebergError(400)
        .saying("max-message-bytes (65536)");
    rest.post(
            "/api/v1/merges",
            "{'source':'main','target':'%s','message':'%sx'}".formatted(rest.revision(), longest))
        .expectCode(400, "LIMIT_EXCEEDED");
  }

  @Test
  void generatedMessageStaysShort(Rest rest) {
    rest.createTable("t");
    rest.update("t", setProperty("k".repeat(40_000), "v"), setProperty("l".repeat(40_000), "v"))
        .expect(200);
    assertThat(rest.tip().message().length()).isLessThanOrEqualTo(65_536);
  }

  @Test
  void transactionTables() {
    Rest rest = Rest.onNewBranch(strict, "transactions");
    List.of("a", "b", "c").forEach(rest::createTable);
    rest.post(
            "transactions/commit",
            transaction(change("a", append(1)), change("b", append(1)), change("c", append(1))))
        .expectIcebergError(400)
        .saying("max-transaction-tables (2)");
    rest.post("transactions/commit", transaction(change("a", append(1)), change("b", append(1))))
        .expect(204);
  }

  @Test
  void branchQueue() throws Exception {
    Rest rest = Rest.onNewBranch(strict, "queue");
    Map<String, Reply> refused = new ConcurrentHashMap<>();
    AtomicInteger sent = new AtomicInteger();
    Callable<Void> writer =
        () -> {
          while (refused.isEmpty() && sent.get() < 5000) {
            String name = "t" + sent.incrementAndGet();
            Reply reply = rest.with("Idempotency-Key", name).post(TABLES, table(name));
            if (reply.status() != 200) {
              refused.put(name, reply);
            }
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      for (Future<Void> done : threads.invokeAll(Collections.nCopies(8, writer))) {
        done.get();
      }
    } finally {
      threads.shutdown();
    }

    assertThat(refused).isNotEmpty();
    assertThat(rest.get(TABLES).json().get("identifiers")).hasSize(sent.get() - refused.size());
    refused.forEach(
        (name, reply) -> {
          assertThat(
                  reply
                      .expectIcebergError(429)
                      .saying("max-branch-queue (1)")
                      .header("Retry-After"))
              .isEqualTo("1");
          rest.with("Idempotency-Key", name).createTable(name);
        });
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
