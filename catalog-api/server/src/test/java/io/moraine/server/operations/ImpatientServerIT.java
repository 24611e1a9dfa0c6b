package io.moraine.server.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.server.http.Rest;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A server that gives clients one second, and was told that it has more memory than it has. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ImpatientServerIT {
  private static final String REFUSED = "moraine_requests_refused_total";

  @TempDir static Path data;
  private static MoraineServer server;

  @BeforeAll
  static void start() {
    server =
        MoraineServer.builder(data)
            .jvmOptions("-Xmx192m")
            .flags("--max-transfer-seconds", "1", "--max-request-memory-bytes", "100000000000")
            .start();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  @Order(1)
  void slowSendersAndReadersAreDropped() throws Exception {
    Rest rest = Rest.onNewBranch(server, "slow");
    Bodies.createLargeTable(rest, "large");
    try (SlowClient reader = SlowClient.reader(rest, "large");
        SlowClient silent = SlowClient.sender(rest, 100);
        SlowClient dripping = SlowClient.sender(rest, 100_000)) {
      assertThat(reader.status()).isEqualTo(200);
      while (!dripping.hasReply()) {
        dripping.send(" ");
        Thread.sleep(300);
      }
      assertThat(dripping.status()).isEqualTo(400);
      assertThat(dripping.rest()).contains("max-transfer-seconds (1)");
      // This returns only once the connection is closed. The route's 400 may get out before that.
      assertThat(silent.rest()).matches("(?s)|HTTP/1.1 400 .*timed out.*");

      Metrics.await(server, 2, REFUSED, "reason=slow_client");
      Metrics.await(server, 0, "moraine_requests_in_flight");
      Metrics.await(server, 0, "moraine_request_memory_used_bytes");
    }
  }

  /** The body is one that {@link OverloadIT}'s server, with the same heap, refuses. */
  @Test
  @Order(2)
  void runningOutOfMemoryEndsTheProcess() throws IOException {
    Rest rest =
        Rest.on(server, "main").with("Content-Encoding", "gzip").with(RequestIds.HEADER, "greedy");
    byte[] body = Bodies.gzip(Bodies.bushy("n", 8 << 20));

    assertThatThrownBy(() -> rest.send("POST", "namespaces", body)).isInstanceOf(IOException.class);

    Metrics.until("the end", () -> !server.isAlive());
    Exit exit = server.stop();
    assertThat(exit.code()).isEqualTo(3);
    assertThat(exit.err())
        .contains(
            "ERROR greedy POST /iceberg/v1/main/namespaces failed",
            "error: The server ran out of memory");
  }
}
