package io.moraine.server.faults;

import static io.moraine.server.faults.Engine.expect;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.server.http.SharedServer;
import io.moraine.testkit.MoraineServer;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedServer.class)
class ConcurrencyIT {
  private static final String BRANCH = "concurrent";
  private static final int WRITERS = 16;
  private static final int COMMITS_EACH = 8;
  private static final List<String> OWN_TABLES = Engine.names("own", WRITERS);

  private static MoraineServer server;
  private static Engine engine;

  @BeforeAll
  static void createTables(MoraineServer running) {
    server = running;
    List<String> shared = List.of("contended", "labelled", "repeated");
    engine =
        Engine.onNewBranch(
            server, BRANCH, Stream.concat(OWN_TABLES.stream(), shared.stream()).toList());
  }

  @Test
  void writersOfDifferentTablesSeeNoConflict() {
    String before = server.client().ref(BRANCH).commit();

    Background.forEach(
            OWN_TABLES,
            table -> {
              for (int step = 1; step <= COMMITS_EACH; step++) {
                expect(200, engine.commit(table, Engine.step(step)));
              }
            })
        .join();

    assertThat(engine.stepOf(OWN_TABLES)).isEqualTo(COMMITS_EACH);
    assertThat(server.client().commit(BRANCH + "~" + WRITERS * COMMITS_EACH).id())
        .isEqualTo(before);
  }

  @Test
  void eachAcknowledgedAppendToOneTableIsKept() {
    Map<Long, String> winners = new ConcurrentHashMap<>();

    Background.forEach(
            Engine.names("writer", WRITERS),
            writer -> {
              for (int won = 0; won < 2; ) {
                long step = engine.stepOf("contended") + 1;
                int status =
                    engine
                        .commit("contended", Engine.step(step, System.currentTimeMillis(), writer))
                        .statusCode();
                assertThat(status).isIn(200, 409);
                if (status == 200) {
                  assertThat(winners.put(step, writer)).as("another winner of the step").isNull();
                  won++;
                }
              }
            })
        .join();

    Map<Long, String> stored = new HashMap<>();
    for (JsonNode snapshot : engine.metadata("contended").get("snapshots")) {
      stored.put(snapshot.get("snapshot-id").asLong(), snapshot.at("/summary/note").asText());
    }
    assertThat(stored).hasSize(2 * WRITERS).isEqualTo(winners);
  }

  @Test
  void changesToOneTableThatRequireNothingAllLand() {
    List<String> keys = Engine.names("key", WRITERS);

    Background.forEach(
            keys, key -> expect(200, engine.commit("labelled", Engine.setProperty(key, "set"))))
        .join();

    assertThat(engine.metadata("labelled").get("properties").fieldNames())
        .toIterable()
        .containsAll(keys);
  }

  @Test
  void oneRequestSentManyTimesAtOnceLandsOnce() {
    String change = Engine.step(1);
    String key = Engine.newKey();
    Set<String> replies = ConcurrentHashMap.newKeySet();

    Background.forEach(
            Engine.names("try", WRITERS),
            unused -> replies.add(expect(200, engine.commit("repeated", change, key)).body()))
        .join();

    assertThat(replies).hasSize(1);
    assertThat(engine.stepOf("repeated")).isEqualTo(1);
  }

  @Test
  void aFullQueueRefusesWritersOfThatBranchOnlyAndAppliesNothing(@TempDir Path folder)
      throws Exception {
    try (SlowBucket bucket = new SlowBucket();
        MoraineServer small = bucket.server(folder).flags("--max-branch-queue", "2").start()) {
      Engine main = Engine.withTables(small, List.of("a", "b", "c"));
      String before = small.client().createBranch("other", "main").commit();
      String heldKey = Engine.newKey();
      var held = Background.call(() -> main.commit("a", SlowBucket.HELD_CHANGE, heldKey));
      var alsoHeld = Background.call(() -> main.commit("b", SlowBucket.HELD_CHANGE));
      bucket.awaitUploads(2);
      // A 429 for this one would be a refusal of a commit that is about to land.
      var retryOfHeld = Background.call(() -> main.commit("a", SlowBucket.HELD_CHANGE, heldKey));
      String change = Engine.step(1);
      String key = Engine.newKey();

      HttpResponse<String> refusal = expect(429, main.commit("c", change, key));

      assertThat(refusal.headers().firstValue("Retry-After")).hasValue("1");
      assertThat(refusal.body()).contains("max-branch-queue (2)");
      assertThat(main.stepOf("c")).isZero();
      assertThat(small.client().ref("main").commit()).isEqualTo(before);
      expect(200, new Engine(small, "other").commit("c", change));

      bucket.release();
      Stream.of(held, alsoHeld, retryOfHeld).forEach(reply -> expect(200, reply.join()));
      expect(200, main.commit("c", change, key));
      assertThat(small.client().commit("main~3").id()).isEqualTo(before);
    }
  }
}
