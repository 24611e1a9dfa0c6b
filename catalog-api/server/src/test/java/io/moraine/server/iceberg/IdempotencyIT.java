package io.moraine.server.iceberg;

import static io.moraine.server.http.Json.append;
import static io.moraine.server.http.Json.change;
import static io.moraine.server.http.Json.commit;
import static io.moraine.server.http.Json.register;
import static io.moraine.server.http.Json.rename;
import static io.moraine.server.http.Json.setProperty;
import static io.moraine.server.http.Json.table;
import static io.moraine.server.http.Json.transaction;
import static io.moraine.server.http.Json.view;
import static io.moraine.server.http.Rest.TABLES;
import static io.moraine.server.http.Rest.VIEWS;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.Commit;
import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
class IdempotencyIT {
  @Test
  void everyWriteIsAppliedOnce(Rest rest) {
    String location = rest.createTable("source").at("/metadata-location");
    String viewLocation = rest.createView("sourceView").at("/metadata-location");
    checkOnce(rest, "namespaces", "{'namespace':['n'],'properties':{'a':'1'}}");
    checkOnce(rest, "namespaces/n/properties", "{'removals':['a','z']}");
    checkOnce(rest, "namespaces/n", null);
    checkOnce(rest, TABLES, table("t"));
    checkOnce(rest, TABLES + "/t", append(1));
    checkOnce(rest, "transactions/commit", transaction(change("t", append(2))));
    checkOnce(rest, "tables/rename", rename("t", "u"));
    checkOnce(rest, TABLES + "/u", null);
    checkOnce(rest, "namespaces/db/register", register("copy", location));
    checkOnce(rest, VIEWS, view("v"));
    checkOnce(rest, VIEWS + "/v", commit("", setProperty("a", "1")));
    checkOnce(rest, "views/rename", rename("v", "w"));
    checkOnce(rest, VIEWS + "/w", null);
    checkOnce(rest, "namespaces/db/register-view", register("viewCopy", viewLocation));
  }

  @Test
  void refusalIsReplayedThoughItsCauseIsGone(Rest rest) {
    Rest keyed = keyed(rest);
    Reply first = keyed.delete(TABLES + "/t").expect(404, "NoSuchTableException");
    rest.createTable("t");
    assertThat(keyed.delete(TABLES + "/t").expect(404).json()).isEqualTo(first.json());
    rest.load("t").expect(200);
  }

  @Test
  void refusalOfHugeNameIsShort(Rest rest) {
    Reply reply =
        keyed(rest)
            .post("tables/rename", rename("x".repeat(2 << 20), "u"))
            .expect(404, "NoSuchTableException");
    assertThat(reply.text().length()).isLessThan(5000);
  }

  @Test
  void keyServesOneRequestOnly(Rest rest) {
    Rest other = rest.fork("other");
    Rest keyed = keyed(rest);
    keyed.createTable("t");
    keyed.post(TABLES, table("u")).expect(400, "BadRequestException").saying("another request");
    keyed.delete(TABLES + "/t").expect(400);
    other
        .with("Idempotency-Key", keyed.headers().get("Idempotency-Key"))
        .post(TABLES, table("t"))
        .expect(400);
    rest.with("Idempotency-Key", "x".repeat(256)).post(TABLES, table("u")).expect(400);
    assertThat(rest.get(TABLES).json().findValuesAsText("name")).containsExactly("t");
  }

  @Test
  void concurrentDuplicatesShareOneOutcome(Rest rest) throws Exception {
    rest.createTable("t");
    Commit before = rest.tip();
    Rest keyed = keyed(rest);
    String body = append(1);
    Callable<String> send = () -> keyed.commit("t", body).expect(200).text();

    Set<String> replies = new HashSet<>();
    ExecutorService threads = Executors.newFixedThreadPool(8);
    try {
      for (Future<String> reply : threads.invokeAll(Collections.nCopies(8, send))) {
        replies.add(reply.get());
      }
    } finally {
      threads.shutdown();
    }

    assertThat(replies).hasSize(1);
    assertThat(rest.tip().parents()).containsExactly(before.id());
  }

  /** Sends a POST twice, or without a body a DELETE. */
  private static void checkOnce(Rest rest, String path, String body) {
    Commit before = rest.tip();
    Rest keyed = keyed(rest);
    Supplier<Reply> send = () -> body == null ? keyed.delete(path) : keyed.post(path, body);
    Reply first = send.get();
    assertThat(first.status()).as(first.text()).isIn(200, 204);
    assertThat(send.get().expect(first.status()).text()).isEqualTo(first.text());
    assertThat(rest.tip().parents()).as(path).containsExactly(before.id());
  }

  private static Rest keyed(Rest rest) {
    return rest.with("Idempotency-Key", UUID.randomUUID().toString());
  }
}
