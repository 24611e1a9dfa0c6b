package io.moraine.server.faults;

import static io.moraine.server.faults.Engine.expect;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.restassured.RestAssured;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShutdownIT {
  private static final int ENDED_BY_SIGTERM = 143;

  @TempDir Path data;

  @Test
  void sigtermEndsReadinessThenAdmissionAndLetsRunningCommitsFinish() throws Exception {
    try (SlowBucket bucket = new SlowBucket();
        MoraineServer server = bucket.server(data).flags("--shutdown-delay-seconds", "2").start()) {
      List<String> held = Engine.names("held", 12);
      Engine engine =
          Engine.withTables(
              server, Stream.concat(held.stream(), Stream.of("busy", "abandoned")).toList());
      String before = server.client().ref("main").commit();
      var running =
          Background.forEach(
              held, table -> expect(200, engine.commit(table, SlowBucket.HELD_CHANGE)));
      bucket.awaitUploads(held.size());
      commitAndHangUp(server, bucket, "abandoned");
      assertThat(probe(server, "ready")).isEqualTo(200);

      CompletableFuture<Exit> stopping = Background.call(server::stop);
      while (probe(server, "ready") == 200) {
        assertThat(running).isNotDone();
      }
      int acknowledged = 0;
      HttpResponse<String> reply = engine.commit("busy", Engine.setProperty("n", "0"));
      while (reply.statusCode() == 200) {
        acknowledged++;
        reply = engine.commit("busy", Engine.setProperty("n", "" + acknowledged));
      }
      assertThat(acknowledged).as("commits while not ready").isPositive();
      assertThat(expect(503, reply).body()).contains("shutting down");
      assertThat(probe(server, "ready")).isEqualTo(503);
      assertThat(probe(server, "live")).isEqualTo(200);
      assertThat(RestAssured.get(server.url() + "/q/metrics").asString())
          .contains("moraine_requests_in_flight 13.0", "moraine_commit_queue_depth 13.0");
      bucket.release();

      running.join();
      assertThat(stopping.join().code()).isEqualTo(ENDED_BY_SIGTERM);
      assertThat(stopping.join().err()).isEmpty();
      server.restart();
      assertThat(server.client().commit("main~" + (held.size() + 1 + acknowledged)).id())
          .isEqualTo(before);
    }
  }

  private static void commitAndHangUp(MoraineServer server, SlowBucket bucket, String table)
      throws Exception {
    String body = "{" + SlowBucket.HELD_CHANGE + "}";
    String request =
        String.join(
            "\r\n",
            "POST /iceberg/v1/main/namespaces/db/tables/" + table + " HTTP/1.1",
            "Host: localhost",
            "Content-Length: " + body.length(),
            "",
            body);
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
      socket.getOutputStream().write(request.getBytes(UTF_8));
      bucket.awaitUploads(1);
    }
  }

  private static int probe(MoraineServer server, String kind) {
    return RestAssured.get(server.url() + "/q/health/" + kind).statusCode();
  }
}
