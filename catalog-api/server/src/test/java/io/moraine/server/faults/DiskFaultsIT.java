package io.moraine.server.faults;

import static io.moraine.server.faults.Engine.expect;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * A server on a local disk. The order keeps its store's log to one small file until that is torn.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DiskFaultsIT {
  private static final List<String> TABLES = List.of("a", "b");

  @TempDir static Path data;
  private static MoraineServer server;

  @BeforeAll
  static void start() {
    server = MoraineServer.start(data);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @Test
  @Order(1)
  void aFullWarehouseFailsTheWholeTransactionAndLeavesNoFile() throws IOException {
    Programs.require("prlimit");
    Engine engine = Engine.onNewBranch(server, "warehouse", TABLES);
    // Only this table's next file is too large for the limit.
    expect(200, engine.commit("b", Engine.setProperty("ballast", "x".repeat(200_000))));
    String head = head("warehouse");
    List<Path> files = files("warehouse");
    String change = Engine.step(1);
    String key = Engine.newKey();

    limitFileBytes("100000");
    assertThat(expect(500, engine.commitAll(TABLES, change, key)).body()).contains("Cannot write");

    assertThat(head("warehouse")).isEqualTo(head);
    assertThat(engine.stepOf(TABLES)).isZero();
    assertThat(files("warehouse")).isEqualTo(files);

    limitFileBytes("unlimited");
    expect(204, engine.commitAll(TABLES, change, key));
    assertThat(engine.stepOf(TABLES)).isEqualTo(1);
    assertThat(server.output()).doesNotContain("\tat ");
  }

  @Test
  @Order(2)
  void aFullVersionStoreFailsWritesUntilThereIsRoom() throws IOException {
    Programs.require("prlimit");
    Engine engine = Engine.onNewBranch(server, "store", TABLES);
    expect(204, engine.commitAll(TABLES, Engine.step(1), Engine.newKey()));
    String head = head("store");
    String change = Engine.step(2);
    String key = Engine.newKey();

    // The metadata files fit, and the commit's record in the log is torn.
    Path log =
        files("store").stream()
            .filter(file -> file.toString().endsWith(".log"))
            .findAny()
            .orElseThrow();
    limitFileBytes(Long.toString(Files.size(log) + 100));
    assertThat(expect(500, engine.commitAll(TABLES, change, key)).body()).contains("version store");
    assertThat(head("store")).isEqualTo(head);

    // Now the store cannot even be reopened.
    limitFileBytes("0");
    CompletableFuture<Void> writes =
        Background.forEach(
            Engine.names("refused", 8), name -> expect(500, engine.createNamespace(name)));
    do {
      assertThat(engine.stepOf(TABLES)).isEqualTo(1);
    } while (!writes.isDone());
    writes.join();
    assertThatThrownBy(() -> server.client().createBranch("etl", "main"))
        .hasFieldOrPropertyWithValue("status", 500);
    assertThat(head("store")).isEqualTo(head);

    limitFileBytes("unlimited");
    expect(204, engine.commitAll(TABLES, change, key));
    assertThat(server.output()).doesNotContain("\tat ");

    server.restart();
    assertThat(new Engine(server, "store").stepOf(TABLES)).isEqualTo(2);
    assertThat(server.client().commit("store").parents()).containsExactly(head);
  }

  @Test
  @Order(3)
  void refusesAnAppendWhoseFileCouldNotBeReadAgain() {
    Engine engine = Engine.onNewBranch(server, "overlong", TABLES);
    String overlong = "x".repeat(21_000_000);

    int status =
        engine.commit("a", Engine.step(1, System.currentTimeMillis(), overlong)).statusCode();

    assertThat(status).isEqualTo(400);
    assertThat(engine.stepOf("a")).isZero();
  }

  private static String head(String branch) {
    return server.client().ref(branch).commit();
  }

  private static List<Path> files(String folder) throws IOException {
    try (Stream<Path> all = Files.walk(data.resolve(folder))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }

  /** A write past this size fails as on a full disk. A soft limit can be raised without root. */
  private static void limitFileBytes(String bytes) {
    String prlimit = Programs.require("prlimit").toString();
    Exit exit =
        ChildProcess.run(
            List.of(prlimit, "--pid=" + server.pid(), "--fsize=" + bytes + ":"), Map.of());
    assertThat(exit.code()).as(exit.output()).isZero();
  }
}
