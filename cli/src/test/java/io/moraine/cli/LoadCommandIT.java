package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.PackagedProgram;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LentServers.class)
class LoadCommandIT {
  private static MoraineServer server;

  @TempDir Path folder;
  private Shell shell;

  @BeforeAll
  static void borrowServer(MoraineServer lent) {
    server = lent;
  }

  @BeforeEach
  void openShell() {
    shell = new Shell(server.url(), folder);
  }

  @Test
  void transcript() throws IOException {
    String orders =
        file(
            "orders.csv",
"""
Orders in May
ID;Zip;Amount;Day
1;01234;1.234,50;25.05.2026
2;80331;0,99;01.06.2026
""");
    String more = file("more.jsonl", "{\"id\": 3, \"day\": \"2026-06-02\", \"tags\": [\"a\"]}");
    server.client().createBranch("transcript", "main");
    shell.export("MORAINE_REF", "transcript");

    shell.run("load sales.eu.orders", file("bad.csv", "day\n03/04/2026\n"));
    shell.run("load sales.eu.orders", orders, "--partition-by", "month(day)");
    shell.run("load sales.eu.orders", more);
    shell.run(
        "load sales.eu.orders",
        more,
        "--evolve",
        "--mode",
        "overwrite-partitions",
        "-m",
        "June, again");
    shell.run("load sales.eu.orders", file("evil.csv", "id\n1\n\033[2J\n"));
    shell.run("load sales.eu.orders", orders, "--mode", "replace");
    shell.run("load sales.eu.orders", orders, "--ref", "transcript~1");
    shell.run("load orders", orders);
    shell.run("log main..transcript");

    Transcripts.check(
        "load",
        shell
            .transcript()
            .replaceAll("/\\S*junit[^/]*/", "")
            .replaceAll("[\\d.]+ K?i?B\\)", "<size>)"));
    assertThat(server.client().compare("main", "transcript").ahead()).isEqualTo(2);
  }

  @Test
  void twoOverwritesOfAnEmptyTableConflictAtAnyIsolation() throws IOException {
    String rows = file("rows.csv", "id\n1\n");
    assertThat(
            shell.run("load empty.t --allow-empty --type id=long", file("none.csv", "id\n")).code())
        .isZero();
    for (String branch : List.of("overwrite", "overwrite2", "append", "append2")) {
      server.client().createBranch(branch, "main");
      assertThat(
              shell
                  .run("load empty.t", rows, "--ref", branch, "--mode", branch.replace("2", ""))
                  .code())
          .isZero();
    }

    for (String merge :
        List.of(
            "overwrite --into overwrite2", "overwrite --into append", "append --into overwrite")) {
      assertThat(shell.json("merge " + merge + " --isolation snapshot").findValuesAsText("rule"))
          .as(merge)
          .containsExactly("replaces");
    }
    assertThat(shell.run("merge append --into append2").code()).isZero();
    assertThat(shell.run("merge overwrite --into main").code()).isZero();
  }

  @Test
  void anInterruptedLoadLeavesNoCommitAndNoFile() throws IOException {
    String rows =
        IntStream.range(0, 2_000_000)
            .mapToObj(Integer::toString)
            .collect(Collectors.joining("\n", "id\n", "\n"));
    String head = server.client().commit("main").id();
    List<String> command = PackagedProgram.CLI.command();
    command.addAll(
        List.of(
            "load",
            "stopped.t",
            file("long.csv", rows),
            "--property",
            "write.target-file-size-bytes=500"));
    try (var load =
        ChildProcess.start(
            command, Map.of("MORAINE_URL", server.url().toString(), "MORAINE_REF", "main"))) {
      load.await("its first files", () -> dataFiles() > 2);
      Exit exit = load.terminate();
      assertThat(exit.code()).as(exit.output()).isNotZero();
    }

    assertThat(server.client().commit("main").id()).isEqualTo(head);
    assertThat(dataFiles()).isZero();
  }

  private static long dataFiles() {
    try (Stream<Path> files = Files.walk(Path.of(URI.create(server.client().info().warehouse())))) {
      return files
          .map(Path::toString)
          .filter(name -> name.contains("stopped") && name.endsWith(".parquet"))
          .count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }
}
