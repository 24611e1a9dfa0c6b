package io.moraine.server.faults;

import static io.moraine.server.faults.Engine.expect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.api.PageRequest;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Programs;
import io.moraine.testkit.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageFaultsIT {
  private static final List<String> TABLES = List.of("a", "b");

  @TempDir Path data;

  @Test
  void aFullWarehouseFailsTheWholeTransactionAndLeavesNoFile() throws IOException {
    Programs.require("prlimit");
    try (MoraineServer server = MoraineServer.start(data)) {
      Engine engine = Engine.withTables(server, TABLES);
      // Only this table's next file is too large for the limit.
      expect(200, engine.commit("b", Engine.setProperty("ballast", "x".repeat(200_000))));
      String head = head(server);
      List<Path> files = files("warehouse");
      String change = Engine.step(1);
      String key = Engine.newKey();

      limitFileBytes(server, "100000");
      assertThat(expect(500, engine.commitAll(TABLES, change, key)).body())
          .contains("Cannot write");

      assertThat(head(server)).isEqualTo(head);
      assertThat(engine.stepOf(TABLES)).isZero();
      assertThat(files("warehouse")).isEqualTo(files);

      limitFileBytes(server, "unlimited");
      expect(204, engine.commitAll(TABLES, change, key));
      assertThat(engine.stepOf(TABLES)).isEqualTo(1);
      assertThat(server.output()).doesNotContain("\tat ");
    }
  }

  @Test
  void aFullVersionStoreFailsWritesUntilThereIsRoom() throws IOException {
    Programs.require("prlimit");
    try (MoraineServer server = MoraineServer.start(data)) {
      Engine engine = Engine.withTables(server, TABLES);
      expect(204, engine.commitAll(TABLES, Engine.step(1), Engine.newKey()));
      String head = head(server);
      String change = Engine.step(2);
      String key = Engine.newKey();

      // The metadata files fit, and the commit's record in the log is torn.
      Path log =
          files("store").stream()
              .filter(file -> file.toString().endsWith(".log"))
              .findAny()
              .orElseThrow();
      limitFileBytes(server, Long.toString(Files.size(log) + 100));
      assertThat(expect(500, engine.commitAll(TABLES, change, key)).body())
          .contains("version store");
      assertThat(head(server)).isEqualTo(head);

      // Now the store cannot even be reopened.
      limitFileBytes(server, "0");
      CompletableFuture<Void> writes =
          Background.forEach(
              Engine.names("refused", 8), name -> expect(500, engine.createNamespace(name)));
      do {
        assertThat(engine.stepOf(TABLES)).isEqualTo(1);
      } while (!writes.isDone());
      writes.join();
      assertThatThrownBy(() -> server.client().createBranch("etl", "main"))
          .hasFieldOrPropertyWithValue("status", 500);
      assertThat(head(server)).isEqualTo(head);

      limitFileBytes(server, "unlimited");
      expect(204, engine.commitAll(TABLES, change, key));
      assertThat(server.output()).doesNotContain("\tat ");

      server.restart();
      assertThat(new Engine(server, "main").stepOf(TABLES)).isEqualTo(2);
      assertThat(server.client().commit("main").parents()).containsExactly(head);
    }
  }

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

  @Test
  void refusesAnAppendWhoseFileCouldNotBeReadAgain() {
    try (MoraineServer server = MoraineServer.start(data)) {
      Engine engine = Engine.withTables(server, TABLES);
      String overlong = "x".repeat(21_000_000);

      int status =
          engine.commit("a", Engine.step(1, System.currentTimeMillis(), overlong)).statusCode();

      assertThat(status).isEqualTo(400);
      assertThat(engine.stepOf("a")).isZero();
    }
  }

  private static String head(MoraineServer server) {
    return server.client().ref("main").commit();
  }

  private List<Path> files(String folder) throws IOException {
    try (Stream<Path> all = Files.walk(data.resolve(folder))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** A write past this size fails as on a full disk. A soft limit can be raised without root. */
  private static void limitFileBytes(MoraineServer server, String bytes) {
    String prlimit = Programs.require("prlimit").toString();
    Exit exit =
        ChildProcess.run(
            List.of(prlimit, "--pid=" + server.pid(), "--fsize=" + bytes + ":"), Map.of());
    assertThat(exit.code()).as(exit.output()).isZero();
  }
}
