package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.ApiJson;
import io.moraine.client.api.Entry;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.Ref;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.PackagedProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code moraine run} as a process. Its jobs wait while the test writes to their branch. */
@ExtendWith(LentServers.class)
class RunIT {
  private static final String WAIT = "echo waiting >&2; until [ -e \"$GO\" ]; do sleep 0.05; done";
  private static final List<String> MORAINE = List.copyOf(PackagedProgram.CLI.command());

  private static MoraineServer server;
  private static MoraineClient client;
  private static int count;

  @TempDir Path folder;
  private final Map<String, String> environment = new HashMap<>();
  private Shell shell;
  private String target;
  private String branch;

  @BeforeAll
  static void borrowServer(MoraineServer lent) {
    server = lent;
    client = server.client();
    client
        .policies()
        .apply(
            PolicyRequest.of(
                """
                branches:
                  "checked*":
                    direct-writes: false
                    checks: [{name: dbt, external: true}]
                """));
  }

  @BeforeEach
  void nameBranches() {
    target = client.createBranch("target" + ++count, "main").name();
    branch = "job" + count;
    shell = new Shell(server.url(), folder);
    environment.put("MORAINE_URL", server.url().toString());
    environment.put("MORAINE_REF", target);
    environment.put("XDG_STATE_HOME", folder.toString());
    environment.put("GO", folder.resolve("go").toString());
  }

  @Test
  void publishesAllThatTheJobWroteInOneMerge() throws IOException {
    String before = client.ref(target).commit();
    environment.put("pyiceberg_catalog__my-lake__warehouse", "main");
    environment.put("MORAINE_AUTHOR", "Night shift");
    environment.put("AWS_ACCESS_KEY_ID", "");
    List<String> words =
        job("env; printf '<%s>' \"$@\"; " + WAIT, "--catalog", "My-Lake", "-m", "Load");
    words.addAll(List.of("sh", "--json", "--help", "--", "@file", "${user.home} *", ""));

    Exit exit;
    try (ChildProcess run = start(words)) {
      write(run, branch, "a", "b");
      assertThat(namespaces(target)).isEmpty();
      exit = finish(run);
    }

    assertThat(exit.code()).as(exit.output()).isZero();
    assertThat(exit.err()).startsWith("warning: " + target + " allows direct writes");
    assertThat(exit.out())
        .contains("<--json><--help><--><@file><${user.home} *><>", "Deleted branch " + branch)
        .doesNotContain("pyiceberg_catalog", "PYICEBERG_DEFAULT_CATALOG");
    assertThat(exit.out().lines())
        .contains(
            "MORAINE_REF=" + branch,
            "PYICEBERG_CATALOG__MY_LAKE__HEADER__X_ICEBERG_ACCESS_DELEGATION=vended-credentials,remote-signing",
            "MORAINE_ICEBERG_URI=" + server.icebergUrl(),
            "PYICEBERG_CATALOG__MY_LAKE__WAREHOUSE=" + branch,
            "PYICEBERG_CATALOG__MY_LAKE__HEADER__X_MORAINE_AUTHOR=Night%20shift");
    assertThat(namespaces(target)).containsExactly("a", "b");
    assertThat(client.commit(target).message()).isEqualTo("Load");
    assertThat(client.commit(target).parents()).startsWith(before);
    assertThat(branches()).doesNotContain(branch);
  }

  @Test
  void aFailedJobsOwnExitCodeAndOutputStayOutOfTheResult() throws IOException {
    Exit exit;
    try (ChildProcess run = start(job("echo noise; " + WAIT + "; exit 4", "--json"))) {
      write(run, branch, "a");
      exit = finish(run);
    }

    JsonNode result = ApiJson.newMapper().readTree(exit.out());
    assertThat(exit.code()).isEqualTo(1);
    assertThat(exit.err()).contains("noise\n");
    assertThat(result.path("code").asText()).isEqualTo("JOB_FAILED");
    assertThat(result.path("branch").asText()).isEqualTo(branch);
    assertThat(result.path("jobExitCode").asInt()).isEqualTo(4);
    assertKept();
  }

  @ParameterizedTest
  @CsvSource({"HUP,129", "TERM,143"})
  void passesASignalOnAndNeverMergesAfterIt(String signal, int code) {
    Exit probe = ChildProcess.run(List.of("sh", "-c", "kill -s " + signal + " $$"), Map.of());
    assumeTrue(probe.code() != 0, "The build was started with SIG" + signal + " ignored");
    String trap = "trap 'sleep 0.2; echo tidied; exit 0' " + signal + "; ";
    try (ChildProcess run = start(job(trap + WAIT))) {
      write(run, branch, "a");
      ChildProcess.run(List.of("sh", "-c", "kill -s " + signal + " " + run.pid()), Map.of());
      Exit exit = run.awaitExit();

      assertThat(exit.code()).isEqualTo(code);
      assertThat(exit.out()).isEqualTo("tidied\n");
      assertThat(exit.err()).contains("error: Interrupted by SIG" + signal, "Nothing was merged.");
    }
    assertKept();
  }

  @Test
  void aConflictExitsWith3() throws IOException {
    try (ChildProcess run = start(job(WAIT))) {
      write(run, branch, "a");
      shell.run("table create a.t --ref " + branch, "id long");
      shell.run("table create a.t --ref " + target, "name string");
      Exit exit = finish(run);

      assertThat(exit.code()).as(exit.output()).isEqualTo(3);
      assertThat(exit.err()).contains("name-taken", "moraine branch -d " + branch);
    }
  }

  @Test
  void aCheckThatHasNotPassedExitsWith4() throws IOException {
    target = "checked" + count;
    MoraineClient.builder(server.url()).override("Set-up").build().createBranch(target, "main");
    Path junit = folder.resolve("checks.xml");
    try (ChildProcess run = start(job(WAIT, "--into", target, "--junit", junit.toString()))) {
      write(run, branch, "a");
      shell.run("table create a.t --ref " + branch, "id long");
      Exit exit = finish(run);

      assertThat(exit.code()).as(exit.output()).isEqualTo(4);
      assertThat(exit.err()).contains("dbt", "moraine merge " + branch).doesNotContain("warning");
    }
    assertThat(junit).content().contains("name=\"dbt\"", "<failure");
    assertKept();
  }

  @Test
  void aRunInsideAJobMergesIntoThatJobsBranch() throws IOException {
    List<String> words = new ArrayList<>(List.of("--branch", branch, "--catalog", "lake", "--"));
    words.addAll(MORAINE);
    words.addAll(List.of("run", "--branch", "inner", "--", "sh", "-c", "env; " + WAIT));

    try (ChildProcess run = start(words)) {
      write(run, "inner", "a");
      Exit exit = finish(run);

      assertThat(exit.code()).as(exit.output()).isZero();
      assertThat(exit.out()).contains("PYICEBERG_CATALOG__LAKE__WAREHOUSE=inner\n", "Merged inner");
      assertThat(exit.err()).containsOnlyOnce("warning:");
    }
    assertThat(namespaces(target)).containsExactly("a");
    assertThat(branches()).doesNotContain(branch, "inner");
  }

  @Test
  void explainsWhatKeepsAJobFromBeingPublished() {
    client.createBranch("trunk", "main");
    client.createTag("v1", "main");
    shell.export("MORAINE_REF", "trunk");

    shell.run("run --branch idle -- true");
    shell.run("run --branch typo --", "python etl.py");
    shell.run("run --branch idle -- true");
    shell.run("run --into mian -- true");
    shell.run("run --into v1 -- true");
    shell.run("run --catalog my_lake -- true");
    shell.run("run true");
    shell.run("run true -- x");
    shell.run("run --");

    Transcripts.check("run", shell.transcript());
  }

  private List<String> job(String script, String... options) {
    List<String> words = new ArrayList<>(List.of(options));
    words.addAll(List.of("--branch", branch, "--", "sh", "-c", script));
    return words;
  }

  private ChildProcess start(List<String> words) {
    List<String> command = new ArrayList<>(MORAINE);
    command.add("run");
    command.addAll(words);
    return ChildProcess.start(command, environment);
  }

  private void write(ChildProcess run, String ref, String... namespaces) {
    run.await("the job to start", () -> run.output().contains("waiting\n"));
    for (String namespace : namespaces) {
      assertThat(shell.run("namespace create " + namespace + " --ref " + ref).code()).isZero();
    }
  }

  private Exit finish(ChildProcess run) throws IOException {
    Files.createFile(folder.resolve("go"));
    return run.awaitExit();
  }

  private void assertKept() {
    assertThat(namespaces(target)).isEmpty();
    assertThat(namespaces(branch)).contains("a");
  }

  private static List<String> namespaces(String ref) {
    return client.entries(ref, PageRequest.first(100)).items().stream().map(Entry::name).toList();
  }

  private static List<String> branches() {
    return MoraineClient.all(client::refs).map(Ref::name).toList();
  }
}
