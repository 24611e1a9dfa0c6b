package io.moraine.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Speaks Iceberg REST without retries, so that a test sees every status. Its tables count: step
 * {@code n} adds snapshot {@code n}, and requires that the table stands at the step before.
 */
final class Engine {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String TABLES = "/namespaces/db/tables";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final String base;

  Engine(MoraineServer server, String branch) {
    base = server.icebergUrl() + "/v1/" + branch;
  }

  /** Creates the namespace, and tables at step 0. */
  static Engine withTables(MoraineServer server, List<String> tables) {
    return fill(new Engine(server, "main"), tables);
  }

  /** The same on a new branch, whose name must be its own prefix. */
  static Engine onNewBranch(MoraineServer server, String branch, List<String> tables) {
    server.client().createBranch(branch, "main");
    return fill(new Engine(server, branch), tables);
  }

  private static Engine fill(Engine engine, List<String> tables) {
    expect(200, engine.createNamespace("db"));
    for (String table : tables) {
      String body =
          """
          {"name": "%s", "schema": {"type": "struct", "fields": [
            {"id": 1, "name": "id", "type": "long", "required": true}]}}
          """
              .formatted(table);
      expect(200, engine.post(TABLES, body, newKey()));
    }
    return engine;
  }

  static List<String> names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
  }

  static String newKey() {
    return UUID.randomUUID().toString();
  }

  static HttpResponse<String> expect(int status, HttpResponse<String> reply) {
    assertThat(reply.statusCode()).as(reply.body()).isEqualTo(status);
    return reply;
  }

  /** The requirements and updates of a step. The same arguments give the same bytes. */
  static String step(long step, long timeMillis, String note) {
    return """
    "requirements": [{"type": "assert-ref-snapshot-id", "ref": "main", "snapshot-id": %2$s}],
    "updates": [
      {"action": "add-snapshot", "snapshot": {
        "snapshot-id": %1$s, %5$s "sequence-number": %1$s, "timestamp-ms": %3$s,
        "manifest-list": "file:///never-opened.avro",
        "summary": {"operation": "append", "total-records": "%1$s", "note": "%4$s"}}},
      {"action": "set-snapshot-ref", "ref-name": "main", "type": "branch", "snapshot-id": %1$s}]
    """
        .formatted(
            step,
            step == 1 ? "null" : step - 1,
            timeMillis,
            note,
            step == 1 ? "" : "\"parent-snapshot-id\": " + (step - 1) + ",");
  }

  static String step(long step) {
    return step(step, System.currentTimeMillis(), "");
  }

  static String setProperty(String key, String value) {
    return """
    "updates": [{"action": "set-properties", "updates": {"%s": "%s"}}]
    """
        .formatted(key, value);
  }

  HttpResponse<String> createNamespace(String name) {
    return post("/namespaces", "{\"namespace\": [\"%s\"]}".formatted(name), newKey());
  }

  HttpResponse<String> commit(String table, String change) {
    return commit(table, change, newKey());
  }

  HttpResponse<String> commit(String table, String change, String key) {
    return post(TABLES + "/" + table, "{" + change + "}", key);
  }

  /** Makes the same change to all tables in one transaction. */
  HttpResponse<String> commitAll(List<String> tables, String change, String key) {
    String each = "{\"identifier\": {\"namespace\": [\"db\"], \"name\": \"%s\"}, %s}";
    String body =
        tables.stream()
            .map(table -> each.formatted(table, change))
            .collect(Collectors.joining(",", "{\"table-changes\": [", "]}"));
    return post("/transactions/commit", body, key);
  }

  JsonNode metadata(String table) {
    HttpResponse<String> reply =
        send(HttpRequest.newBuilder(URI.create(base + TABLES + "/" + table)));
    try {
      return JSON.readTree(expect(200, reply).body()).get("metadata");
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }

  /** The step at which a table stands, having checked that it holds each earlier one once. */
  long stepOf(String table) {
    JsonNode metadata = metadata(table);
    long step = Math.max(0, metadata.path("current-snapshot-id").asLong());
    assertThat(metadata.path("snapshots").findValues("snapshot-id"))
        .map(JsonNode::asLong)
        .containsExactlyInAnyOrderElementsOf(LongStream.rangeClosed(1, step).boxed().toList());
    return step;
  }

  /** The step at which all of these tables stand; fails if they differ. */
  long stepOf(List<String> tables) {
    List<Long> steps = tables.stream().map(this::stepOf).distinct().toList();
    assertThat(steps).as("the steps of %s", tables).hasSize(1);
    return steps.get(0);
  }

  private HttpResponse<String> post(String path, String body, String key) {
    return send(
        HttpRequest.newBuilder(URI.create(base + path))
            .header("Content-Type", "application/json")
            .header("Idempotency-Key", key)
            .POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  /** Throws {@link UncheckedIOException} when there is no answer. */
  private HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return http.send(
          request.timeout(Duration.ofMinutes(2)).build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
