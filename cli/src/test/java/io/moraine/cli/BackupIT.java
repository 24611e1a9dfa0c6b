package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.ApiJson;
import io.moraine.client.api.CheckReport;
import io.moraine.client.api.CheckRun;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.ReflogEntry;
import io.moraine.client.api.WebhookRequest;
import io.moraine.client.backup.BackupHeader;
import io.moraine.client.backup.BackupWriter;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.PackagedProgram;
import io.moraine.testkit.Receiver;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A backup by the CLI, and a restore by the server's jar. */
class BackupIT {
  private static final String POLICY = "branches: {main: {checks: [{name: dbt, external: true}]}}";

  @TempDir Path folder;

  @Test
  void aBusyCatalogComesBackAfterTheLossOfAllButItsWarehouse() throws IOException {
    Path data = folder.resolve("data");
    Path file = folder.resolve("lake.backup");
    try (Receiver receiver = Receiver.start()) {
      Original original;
      try (MoraineServer server = MoraineServer.start(data)) {
        original = backUpWhileMerging(server, receiver, file);
        assertThat(restore(file, data).err()).contains("holds a catalog already");
        Files.move(data.resolve("store"), folder.resolve("lost-store"));
        Files.move(data.resolve("records"), folder.resolve("lost-records"));
        assertThat(restore(file, data).err()).contains("in use by another Moraine server");
      }
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");

      Exit exit = restore(file, data, "--json");

      assertThat(exit.err()).isEmpty();
      JsonNode report = ApiJson.newMapper().readTree(exit.out());
      assertThat(report.get("warehouse").asText()).isEqualTo("file://" + data + "/warehouse");
      assertThat(report.get("warnings")).isEmpty();
      try (MoraineServer server = MoraineServer.start(data)) {
        checkRestored(server, original, receiver);
      }
    }
  }

  /** The state some merges after the backup. Lists have the newest first. */
  private record Original(List<ReflogEntry> reflog, List<CheckRun> runs, int movesBeforeBackup) {}

  private Original backUpWhileMerging(MoraineServer server, Receiver receiver, Path file)
      throws IOException {
    MoraineClient client = server.client();
    Shell shell = new Shell(server.url(), folder);
    Path rows = Files.writeString(folder.resolve("rows.csv"), "id,name\n1,Ada\n2,Grace\n");
    assertThat(shell.run("load sales.people", rows.toString()).code()).isZero();
    client.createTag("first", "main");
    assertThat(shell.run("admin verify").code()).isZero();
    client.policies().apply(PolicyRequest.of(POLICY));
    client.webhooks().add(new WebhookRequest("log", receiver.url("/"), "main", null));

    var merges = new AtomicInteger();
    var stop = new AtomicBoolean();
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get()) {
                publish(server, "n" + merges.get());
                merges.incrementAndGet();
              }
            },
            work -> new Thread(work).start());
    receiver.awaitThat("some merges", () -> merges.get() >= 3 || writer.isDone());
    int movesBefore = reflog(client).size();
    assertThat(shell.run("admin backup", file.toString()).out())
        .matches("Backed up the catalog of .* to .*lake.backup \\(.*\\)\n.*/warehouse\n");
    int atBackup = merges.get();
    receiver.awaitThat("more merges", () -> merges.get() >= atBackup + 2 || writer.isDone());
    stop.set(true);
    writer.join();

    byte[] taken = Files.readAllBytes(file);
    assertThat(shell.json("admin backup " + file).get("code").asText()).isEqualTo("FILE_EXISTS");
    assertThat(file).hasBinaryContent(taken);
    Path other = Files.writeString(folder.resolve("other"), "old");
    assertThat(shell.json("admin backup --force " + other).get("bytes").asLong())
        .isEqualTo(Files.size(other));
    return new Original(reflog(client), runs(client), movesBefore);
  }

  private void checkRestored(MoraineServer server, Original original, Receiver receiver) {
    MoraineClient client = server.client();
    Shell shell = new Shell(server.url(), folder);
    List<ReflogEntry> reflog = reflog(client);
    assertThat(reflog.size()).isBetween(original.movesBeforeBackup(), original.reflog().size() - 1);
    assertThat(original.reflog()).endsWith(reflog.toArray(ReflogEntry[]::new));
    assertThat(client.ref("main").commit()).isEqualTo(reflog.get(0).after());
    assertThat(client.policies().get().text()).isEqualTo(POLICY);
    List<CheckRun> runs = runs(client);
    assertThat(runs).hasSizeGreaterThanOrEqualTo(9);
    assertThat(original.runs()).endsWith(runs.toArray(CheckRun[]::new));
    runs.forEach(run -> assertThat(client.commit(run.commit()).id()).isEqualTo(run.commit()));
    for (String ref : List.of("main", "first")) {
      assertThat(shell.run("cat sales.people --format csv --ref", ref).out().lines())
          .containsExactlyInAnyOrder("id,name", "1,Ada", "2,Grace");
    }

    // A cursor past the reflog would swallow this event, and a sequence set back would lose runs.
    publish(server, "later");
    String head = client.ref("main").commit();
    receiver.awaitThat(
        "the new merge",
        () -> receiver.requests().stream().anyMatch(r -> r.event().data().commit().equals(head)));
    assertThat(runs(client)).hasSize(runs.size() + 3);

    assertThat(shell.json("jobs")).hasSize(1);
    assertThat(shell.run("admin verify").code()).isZero();
    assertThat(shell.run("gc").err()).contains("is not marked as this store's");
    assertThat(shell.run("gc --take-over").code()).isZero();
  }

  @Test
  void anAnswerThatIsNotWholeReplacesNothing() throws IOException {
    Path file = Files.writeString(folder.resolve("lake.backup"), "yesterday's");
    var answer = new ByteArrayOutputStream();
    var writer = new BackupWriter(answer);
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(200, 0);
            answer.writeTo(exchange.getResponseBody());
          }
        });
    server.start();
    Shell shell =
        new Shell(URI.create("http://127.0.0.1:" + server.getAddress().getPort()), folder);
    try {
      shell.run("admin backup --force", file.toString());
      writer.begin(new BackupHeader(1, Instant.EPOCH, 1, 0, "s3://lake", List.of()));
      shell.run("admin backup --force", file.toString());
      writer.abandon("The version store is closed");
      shell.run("admin backup --force", file.toString());
      answer.reset();
      answer.writeBytes(new byte[] {'<', 'p', '>'});
      shell.run("admin backup --force", file.toString());
      shell.run("admin backup", file.toString());
      shell.run("admin backup --force", folder.toString());
      shell.run("admin backup", folder.resolve("no/where").toString());
      shell.run("admin backup -");
    } finally {
      server.stop(0);
    }

    // The transcript may have taken the number in the folder's name for a snapshot id.
    String anyFolder = Pattern.quote(folder.getParent().toString()) + "/[^/\\s:]+";
    Transcripts.check("backup-refusals", shell.transcript().replaceAll(anyFolder, "<folder>"));
    assertThat(folder.toFile().list()).containsExactly("lake.backup");
    assertThat(file).hasContent("yesterday's");
  }

  /** One move of main, and three check runs. */
  private void publish(MoraineServer server, String name) {
    MoraineClient client = server.client();
    client.createBranch(name, "main");
    assertThat(new Shell(server.url(), folder).run("namespace create", name, "--ref", name).code())
        .isZero();
    MergeRequest merge = MergeRequest.of(name, "main");
    client.policies().report(CheckReport.passed(client.audit(merge).preview(), "dbt"));
    client.merge(merge);
  }

  private static List<ReflogEntry> reflog(MoraineClient client) {
    return client.reflog("main", PageRequest.first(1000)).items();
  }

  private static List<CheckRun> runs(MoraineClient client) {
    return client.policies().checkRunsOfBranch("main", PageRequest.first(1000)).items();
  }

  private static Exit restore(Path file, Path data, String... more) {
    List<String> command = PackagedProgram.SERVER.command();
    command.addAll(List.of("admin", "restore", file.toString(), "--data", data.toString()));
    command.addAll(List.of(more));
    return ChildProcess.run(command, Map.of());
  }
}
