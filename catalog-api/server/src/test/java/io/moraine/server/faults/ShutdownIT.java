package io.moraine.server.faults;

import static io.moraine.server.faults.Engine.expect;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineException;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShutdownIT {
  private static final int ENDED_BY_SIGTERM = 143;

  @TempDir Path data;

  @Test
  void sigtermRefusesNewRequestsAndLetsARunningCommitFinish() throws Exception {
    try (SlowBucket bucket = new SlowBucket();
        MoraineServer server = bucket.server(data).start()) {
      Engine engine = Engine.withTables(server, List.of("a"));
      String before = server.client().ref("main").commit();
      var running = Background.call(() -> engine.commit("a", SlowBucket.HELD_CHANGE));
      bucket.awaitUploads(1);

      CompletableFuture<Exit> stopping = Background.call(server::stop);
      while (takesRequests(server)) {
        assertThat(running).isNotDone();
      }
      bucket.release();

      expect(200, running.join());
      assertThat(stopping.join().code()).isEqualTo(ENDED_BY_SIGTERM);
      assertThat(stopping.join().err()).isEmpty();
      server.restart();
      assertThat(server.client().commit("main").parents()).containsExactly(before);
    }
  }

  private static boolean takesRequests(MoraineServer server) {
    try {
      server.client().info();
      return true;
    } catch (MoraineException e) {
      assertThat(e.status()).isEqualTo(503);
      assertThat(e.code()).isEqualTo("SHUTTING_DOWN");
      return false;
    }
  }
}
