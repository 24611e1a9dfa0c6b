package io.moraine.server.faults;

import static io.moraine.server.faults.Engine.expect;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.PageRequest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class S3FaultsIT {
  private static final List<String> TABLES = List.of("a", "b");

  @TempDir Path data;

  @Test
  void commitsFailWhileS3IsDownAndResumeAfterwards(@TempDir Path objects) {
    try (S3Server s3 = S3Server.start(objects);
        MoraineServer server = MoraineServer.builder(data).warehouse(s3, "tables").start()) {
      Engine engine = Engine.withTables(server, TABLES);
      String head = head(server);
      String change = Engine.step(1);
      String key = Engine.newKey();

      s3.stop();
      assertThat(expect(500, engine.commitAll(TABLES, change, key)).body())
          .contains("Cannot write s3://");

      assertThat(head(server)).isEqualTo(head);
      assertThat(engine.stepOf(TABLES)).as("from the cache").isZero();
      assertThat(server.client().entries("main", PageRequest.first(10)).items()).hasSize(3);

      s3.restart();
      expect(204, engine.commitAll(TABLES, change, key));
      assertThat(engine.stepOf(TABLES)).isEqualTo(1);
      assertThat(server.output()).doesNotContain("\tat ");
    }
  }

  @Test
  void doesNotTryToRemoveEveryFileFromStorageThatHasFailed() throws IOException {
    try (SlowBucket bucket = new SlowBucket();
        MoraineServer server = bucket.server(data).start()) {
      List<String> tables = Engine.names("t", 8);
      Engine engine = Engine.withTables(server, tables);
      String head = head(server);

      bucket.acceptOnly(tables.size() - 1);
      expect(500, engine.commitAll(tables, SlowBucket.HELD_CHANGE, Engine.newKey()));

      assertThat(bucket.attemptedDeletions()).hasSize(1);
      assertThat(head(server)).isEqualTo(head);
    }
  }

  private static String head(MoraineServer server) {
    return server.client().ref("main").commit();
  }
}
