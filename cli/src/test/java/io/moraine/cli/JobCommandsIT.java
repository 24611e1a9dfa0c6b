package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.PolicyRequest;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** In a fixed order, since jobs are numbered and a collection counts all that a server has. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class JobCommandsIT {
  private static MoraineServer server;
  private Shell shell;

  @BeforeAll
  static void startServer(@TempDir Path data) {
    server = MoraineServer.start(data);
  }

  @AfterAll
  static void stopServer() {
    server.close();
  }

  @BeforeEach
  void openShell(@TempDir Path state) {
    shell = new Shell(server.url(), state);
  }

  @Test
  @Order(1)
  void upkeep() throws IOException {
    try (Engine engine = new Engine(server, "main")) {
      engine.createNamespace("sales");
      var orders = new DailyTable(engine, "sales.orders");
      orders.create();
      IntStream.rangeClosed(1, 6).forEach(id -> orders.append(1, id));
      shell.run("jobs");
      shell.run("compact sales.order");
      shell.run("compact sales.orders --strategy sort --zorder-by id,amount");
      shell.run("compact sales.orders --where", "dya > 1");
      shell.run("compact sales.orders --dry-run");
      shell.run("compact sales.orders --target-file-size 64MiB --sort-by", "id desc");
      shell.run("compact sales.orders");
      shell.run("expire sales.orders --older-than week");
      shell.run("expire sales.orders");
      shell.run("expire sales.orders --older-than 0 --keep 2 --dry-run");
      shell.run("expire sales.orders --older-than 0");
      shell.run("gc --retain 1d --retain 2d");
      shell.run("gc --dry-run --retain", "etl/*=36h");
      shell.run("gc --retain 0 --grace 0s");
      assertThat(orders.ids()).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
      shell.run("admin verify --detach");
      shell.run("jobs wait 9");
      shell.run("jobs cancel 9");
      shell.run("jobs show 2");
      shell.run("jobs show 99");
      shell.run("jobs show 6 --json");
      shell.run("jobs list --kind gc -n 1");
      shell.run("jobs --state done");
    }
    check("jobs");
  }

  @Test
  @Order(2)
  void lifetimesAndSchedules() {
    shell.run("branch trial --expires-in 7d");
    shell.run("branch trial --expires-in 8d");
    shell.run("branch --set-lifetime trial --expires-at 2999-01-01 --expires-when-idle 48h");
    shell.run("status --ref trial");
    shell.run("branch --set-lifetime main --expires-in 1d");
    shell.run("branch --set-lifetime trial");
    shell.run("branch -d trial --expires-in 1d");
    shell.run("branch --unset-lifetime trial");
    shell.run("jobs schedules");
    server
        .client()
        .policies()
        .apply(
            PolicyRequest.of(
                """
                gc: {every: 1d}
                branches:
                  "tr*": {expire-after: 3d}
                  main: {compact: [{table: "sales.*", every: 6h}]}
                """));
    shell.run("jobs schedules");
    shell.run("branch");
    shell.run("branch -d trial");
    shell.run("branch --restore trial");
    shell.run("branch --restore trial");
    shell.run("tag v1");
    shell.run("tag -d v1");
    shell.run("branch --restore v1");
    shell.run("tag --restore v1");
    shell.run("tag -d v1");
    shell.run("branch -d trial");
    check("lifetimes");
  }

  @Test
  @Order(3)
  void historyPastRetention() {
    shell.run("branch slow");
    shell.run("branch gone");
    Stream.of("slow", "gone", "main")
        .forEach(branch -> shell.run("namespace create of_" + branch + " --ref " + branch));
    shell.run("branch slower slow");
    Stream.of("slow", "slower")
        .forEach(branch -> shell.run("namespace create more_" + branch + " --ref " + branch));
    shell.run("branch -d gone");
    assertThat(shell.run("gc --retain 0").code()).isZero();
    shell.transcript();

    shell.run("branch --restore gone");
    shell.run("reflog gone");
    shell.run("log --oneline -n 3");
    shell.run("log --oneline main..slow");
    shell.run("log --oneline --table sales.orders -n 2");
    shell.run("show");
    shell.run("show main~1");
    shell.run("status --ref slow");
    shell.run("diff main...slow");
    shell.run("diff slow...slower");
    shell.run("diff slow slower --stat");
    shell.run("changes sales.orders main~2");
    shell.run("changes sales.orders main...slow");
    shell.run("merge slow --into main --dry-run");
    check("past-retention");
  }

  @Test
  @Order(4)
  void verifyFailsWhenAFileIsMissing() throws IOException {
    Path lost;
    try (Stream<Path> files = Files.walk(server.data().resolve("warehouse"))) {
      lost = files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
    Files.delete(lost);

    Exit exit = shell.run("admin verify");
    assertThat(exit.code()).isEqualTo(1);
    assertThat(exit.out()).contains(lost.getFileName().toString());
    assertThat(shell.json("jobs --state failed").at("/0/result/verify/problemCount").asInt())
        .isPositive();
  }

  private void check(String transcript) {
    Transcripts.check(
        transcript,
        shell
            .transcript()
            .replaceAll(" *\\b[\\d.]+ (KiB|B)\\b", " <size>")
            .replaceAll(" +SIZE", " SIZE")
            .replaceAll("\\b\\d+\\.\\ds\\b", "<took>")
            .replaceAll("(objects of the store:) +\\d+", "$1 <n>")
            .replaceAll("Checked \\d+ objects", "Checked <n> objects"));
  }
}
