package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.Ref;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.PackagedProgram;
import io.moraine.testkit.Project;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NightlyLoadIT {
  // In place of the launcher, which would build everything once more.
  private static final String MORAINE =
      """
      #!/bin/sh
      [ "$1" != serve ] || exec %s "$@"
      exec %s "$@"
      """;

  @TempDir private Path bin;
  @TempDir private Path temporary;

  @Test
  void theBadBatchIsStoppedMendedAndPublished() throws IOException {
    Path launcher =
        Files.writeString(
            bin.resolve("moraine"),
            MORAINE.formatted(
                PackagedProgram.SERVER.shellCommand(), PackagedProgram.CLI.shellCommand()));
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    Path elsewhere = bin.resolve("warehouse");

    Exit exit =
        ChildProcess.run(
            List.of(Project.root().resolve("wap-examples/shell/run.sh").toString()),
            Map.of(
                "PATH", bin + File.pathSeparator + System.getenv("PATH"),
                "TMPDIR", temporary.toString(),
                "MORAINE_WAREHOUSE", elsewhere.toString()));

    assertThat(exit.code()).as(exit.output()).isZero();
    assertThat(exit.out()).containsSubsequence("is stopped", "order-ids", "PAID", "Mend it");
    assertThat(elsewhere).as("the warehouse of the user's own catalog").doesNotExist();
    Path data = Path.of(exit.out().substring(exit.out().indexOf("--data ") + 7).strip());
    // The folder opens only if the script has stopped its server.
    try (var deployment = new Deployment(MoraineServer.start(data), Optional.empty())) {
      MoraineClient client = deployment.server().client();
      assertThat(deployment.rows("main", "shop.orders"))
          .containsExactlyInAnyOrder(
              "1 2026-03-02 paid 19.90",
              "2 2026-03-02 open 5.00",
              "3 2026-03-03 paid 42.00",
              "4 2026-03-03 paid 7.50",
              "5 2026-03-03 open 12.25");
      assertThat(client.commit("main").message()).isEqualTo("Publish the orders of 2026-03-03");
      assertThat(client.commit("main~1").message()).isEqualTo("Publish the orders of 2026-03-02");
      assertThat(client.commit("main~2").parents()).isEmpty();
      assertThat(MoraineClient.all(page -> client.log("main", page)))
          .as("the root, two loads and two merges; not the bad load")
          .hasSize(5);
      assertThat(MoraineClient.all(client::refs).map(Ref::name)).containsExactly("main");
    }
  }
}
