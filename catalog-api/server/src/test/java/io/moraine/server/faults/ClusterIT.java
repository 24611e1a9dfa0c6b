package io.moraine.server.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.moraine.client.JobClient;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.ReflogEntry;
import io.moraine.client.api.WebhookRequest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.PostgresServer;
import io.moraine.testkit.Receiver;
import io.moraine.testkit.Relay;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * Two packaged servers on one PostgreSQL, which they reach through a relay that can lose a reply.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterIT {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final int WRITERS = 4;

  /** While the store has this record, a collection or verification waits for its holder. */
  private static final String HOLD_GC =
      "insert into version_store values (ascii('x'), 'gc/holder', '', '', 'test'), (ascii('x'),"
          + " 'gc/pulse', '', '', gen_random_uuid()::text::bytea)";

  private static final String RELEASE_GC =
      "delete from version_store where head in ('gc/holder', 'gc/pulse')";

  @TempDir static Path folder;
  private static PostgresServer postgres;
  private static Relay relay;
  private static String url;
  private static final List<MoraineServer> SERVERS = new CopyOnWriteArrayList<>();
  private static final ExecutorService THREADS = Executors.newCachedThreadPool();

  @BeforeAll
  static void startBothAtOnce() {
    postgres = PostgresServer.start();
    url = postgres.newDatabase();
    relay = Relay.to(postgres.port());
    Runnable start =
        () ->
            SERVERS.add(
                MoraineServer.builder(folder.resolve("unused"))
                    .database(
                        relay.reroute(url).replaceFirst("&password=.*", ""),
                        folder.resolve("warehouse"))
                    .environment("MORAINE_DATABASE_PASSWORD", PostgresServer.PASSWORD)
                    .flags("--lease-seconds", "5")
                    .start());
    CompletableFuture.allOf(
            CompletableFuture.runAsync(start, THREADS), CompletableFuture.runAsync(start, THREADS))
        .join();
    Engine.withTables(server(0), Engine.names("t", WRITERS + 1));
  }

  @AfterAll
  static void stop() {
    THREADS.shutdownNow();
    SERVERS.forEach(MoraineServer::close);
    if (postgres != null) {
      relay.close();
      postgres.close();
    }
  }

  @Test
  @Order(1)
  void theyAgreeOnOneCatalogAndNeedNoDataFolder() {
    assertThat(folder.toFile().list()).containsExactly("warehouse");
    assertThat(folder.resolve("warehouse").toFile().list()).hasSize(1);
    assertThat(server(1).client().ref("main")).isEqualTo(server(0).client().ref("main"));
  }

  @Test
  @Order(2)
  void aWriteWhoseConfirmationIsLostIsA5xxThatARetrySettlesOnce() throws IOException {
    String table = "t" + WRITERS;
    String key = Engine.newKey();
    String step = Engine.step(1);
    // Of all that a commit sends, only its write has the new metadata file's name.
    relay.loseReplyTo(".metadata.json");
    assertThat(Engine.expect(500, engine(0, "main").commit(table, step, key)).body())
        .contains("may or may not");
    String landed = server(1).client().ref("main").commit();
    assertThat(engine(1, "main").stepOf(table)).as("it landed, and its file was kept").isEqualTo(1);
    Engine.expect(200, engine(1, "main").commit(table, step, key));
    Engine.expect(200, engine(0, "main").commit(table, step, key));
    assertThat(server(0).client().ref("main").commit()).isEqualTo(landed);

    server(0).client().createBranch("lost", "main");
    Engine.expect(200, engine(1, "lost").commit(table, Engine.setProperty("owner", "ada")));
    long files = metadataFiles();
    relay.loseReplyTo("preview-for");
    assertThatThrownBy(() -> server(0).client().audit(MergeRequest.of("lost", "main")))
        .hasMessageContaining("may or may not");
    assertThat(metadataFiles()).as("the stored preview kept its file").isEqualTo(files + 1);

    relay.loseReplyTo("Merge lost into main");
    Engine.expect(500, merge(0, "lost"));
    String merged = server(1).client().ref("main").commit();
    MergeResult again = server(1).client().merge(MergeRequest.of("lost", "main"));
    assertThat(again.outcome()).isEqualTo("already-merged");
    assertThat(again.commit()).isEqualTo(merged).isNotEqualTo(landed);
    assertThat(engine(0, "main").metadata(table).at("/properties/owner").asText()).isEqualTo("ada");
  }

  @Test
  @Order(3)
  void aJobIsWatchedAndCancelledThroughTheOtherServer() {
    postgres.sql(url, HOLD_GC);
    JobClient other = server(1).client().jobs();
    String id = server(0).client().jobs().startVerify().id();
    await("its progress", () -> other.get(id).progress() != null);
    assertThat(other.get(id).progress().phase()).isEqualTo("Waiting for another server");
    assertThat(other.list(null, JobState.RUNNING, PageRequest.first(100)).items())
        .map(Job::id)
        .containsExactly(id);

    assertThat(other.cancel(id).cancelledBy()).isNotNull();
    assertThat(other.await(id).state()).isEqualTo(JobState.CANCELLED);
    postgres.sql(url, RELEASE_GC);
  }

  @Test
  @Order(4)
  void nothingIsLostOrStaleWhileTheLeaderIsKilledAndPostgresCrashes() throws Exception {
    try (Receiver receiver = Receiver.start()) {
      server(1).client().webhooks().add(new WebhookRequest("all", receiver.url("/"), "main", null));
      int movesBefore = reflog().size();
      AtomicBoolean isOver = new AtomicBoolean();
      AtomicIntegerArray steps = new AtomicIntegerArray(WRITERS);
      List<Future<?>> writers = new ArrayList<>();
      for (int i = 0; i < WRITERS; i++) {
        int writer = i;
        server(0).client().createBranch("etl" + writer, "main");
        writers.add(THREADS.submit(() -> write(writer, steps, isOver)));
      }
      awaitProgress(writers, steps);

      killTheLeaderInTheMiddleOfAScheduledJob();
      awaitProgress(writers, steps);

      int logged = server(0).output().length() + server(1).output().length();
      postgres.crash();
      await("a failure", () -> server(0).output().length() + server(1).output().length() > logged);
      assertThat(send(request(0, "/q/health/ready")).statusCode()).isEqualTo(503);
      assertThat(send(request(0, "/q/health/live")).statusCode()).isEqualTo(200);
      postgres.restart();
      awaitProgress(writers, steps);
      isOver.set(true);
      for (Future<?> writer : writers) {
        writer.get();
      }

      int total = IntStream.range(0, WRITERS).map(steps::get).sum();
      assertThat(reflog()).as("each write once").hasSize(movesBefore + total);
      for (int writer = 0; writer < WRITERS; writer += 2) {
        assertThat(engine(writer / 2, "main").stepOf("t" + writer)).isEqualTo(steps.get(writer));
      }
      Supplier<List<Long>> heard =
          () ->
              receiver.requests().stream()
                  .map(request -> request.event().data().sequence())
                  .distinct()
                  .toList();
      await("every event", () -> heard.get().size() >= total);
      assertThat(heard.get())
          .isEqualTo(
              LongStream.rangeClosed(movesBefore + 1L, (long) movesBefore + total)
                  .boxed()
                  .toList());
      assertThat(receiver.requests().size()).as("few repeats").isLessThan(total + 10);
    }
    for (MoraineServer server : SERVERS) {
      assertThat(server.output() + server.client().info()).doesNotContain(PostgresServer.PASSWORD);
    }
  }

  private static void killTheLeaderInTheMiddleOfAScheduledJob() {
    int leader = leader();
    MoraineClient survivor = server(leader + 1).client();
    Supplier<List<Job>> scheduled =
        () ->
            survivor.jobs().list(PageRequest.first(100)).items().stream()
                .filter(Job::scheduled)
                .toList();
    postgres.sql(url, HOLD_GC);
    survivor.policies().apply(PolicyRequest.of("verify: {every: 1s}\nbranches: {}\n"));
    await("a scheduled job", () -> !scheduled.get().isEmpty());

    assertThat(scheduled.get()).hasSize(1);
    server(leader).restart();
    await("the takeover", () -> scheduled.get().size() > 1);
    assertThat(scheduled.get()).last().extracting(Job::state).isEqualTo(JobState.INTERRUPTED);
    survivor.policies().apply(PolicyRequest.of("branches: {}\n"));
  }

  /** A job's record names the server that has it. */
  private static int leader() {
    postgres.sql(url, HOLD_GC);
    String id = server(0).client().jobs().startVerify().id();
    String query =
        "select 1 from jobs, moraine_leases where name = 'leader' and holder = runner and id = "
            + id;
    int leader = postgres.sql(url, query).isEmpty() ? 1 : 0;
    server(0).client().jobs().cancel(id);
    server(0).client().jobs().await(id);
    postgres.sql(url, RELEASE_GC);
    return leader;
  }

  /**
   * Even writers commit to main, and odd ones merge. Each reads at once through the other server.
   */
  private static void write(int writer, AtomicIntegerArray steps, AtomicBoolean isOver) {
    boolean merges = writer % 2 == 1;
    String table = "t" + writer;
    String branch = merges ? "etl" + writer : "main";
    List<Engine> engines = List.of(engine(0, branch), engine(1, branch));
    for (int step = 1; !isOver.get(); step++) {
      String key = Engine.newKey();
      String change =
          merges ? Engine.setProperty("step", Integer.toString(step)) : Engine.step(step);
      Answer answer =
          settle(step + writer / 2, at -> engines.get(at % 2).commit(table, change, key));
      if (merges) {
        answer = settle(answer.server() + 1, at -> merge(at, branch));
      }
      String path = "/iceberg/v1/main/namespaces/db/tables/" + table;
      JsonNode read = settle(answer.server() + 1, at -> send(request(at, path))).body();
      assertThat(
              read.at(merges ? "/metadata/properties/step" : "/metadata/current-snapshot-id")
                  .asInt())
          .isEqualTo(step);
      steps.set(writer, step);
    }
  }

  private static long metadataFiles() throws IOException {
    try (Stream<Path> paths = Files.walk(folder.resolve("warehouse"))) {
      return paths.filter(path -> path.toString().endsWith(".metadata.json")).count();
    }
  }

  private record Answer(int server, JsonNode body) {}

  /** Asks the servers in turn until one gives an outcome, which must be a success. */
  private static Answer settle(int firstServer, IntFunction<HttpResponse<String>> request) {
    long start = System.nanoTime();
    for (int at = firstServer; System.nanoTime() - start < PATIENCE.toNanos(); at++) {
      try {
        HttpResponse<String> reply = request.apply(at);
        if (reply.statusCode() < 500) {
          return new Answer(at, JSON.readTree(Engine.expect(200, reply).body()));
        }
        pause();
      } catch (UncheckedIOException | IOException e) {
        pause();
      }
    }
    throw new AssertionError("No server answered");
  }

  private static void awaitProgress(List<Future<?>> writers, AtomicIntegerArray steps)
      throws Exception {
    for (int i = 0; i < WRITERS; i++) {
      int writer = i;
      int goal = steps.get(writer) + 5;
      await("writes", () -> steps.get(writer) >= goal || writers.get(writer).isDone());
      if (writers.get(writer).isDone()) {
        writers.get(writer).get();
      }
    }
  }

  private static void await(String what, BooleanSupplier condition) {
    long start = System.nanoTime();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - start > PATIENCE.toNanos()) {
        throw new AssertionError(
            "Waited in vain for %s:\n%s%s".formatted(what, server(0).output(), server(1).output()));
      }
      pause();
    }
  }

  private static void pause() {
    LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
  }

  private static List<ReflogEntry> reflog() {
    return MoraineClient.all(page -> server(0).client().reflog("main", page)).toList();
  }

  private static HttpResponse<String> merge(int server, String source) {
    return send(
        request(server, "/api/v1/merges")
            .header("Content-Type", "application/json")
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    "{\"source\": \"%s\", \"target\": \"main\"}".formatted(source))));
  }

  private static HttpRequest.Builder request(int server, String path) {
    return HttpRequest.newBuilder(server(server).url().resolve(path)).timeout(PATIENCE);
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Engine engine(int server, String branch) {
    return new Engine(server(server), branch);
  }

  private static MoraineServer server(int number) {
    return SERVERS.get(number % 2);
  }
}
