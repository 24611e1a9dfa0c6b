package io.moraine.server.faults;

import static io.moraine.server.faults.Engine.expect;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Entry;
import io.moraine.client.api.MergeRequest;
import io.moraine.testkit.MoraineServer;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills the server under load. {@code -Dmoraine.seed=N} picks other moments. */
class CrashIT {
  private static final long SEED = Long.getLong("moraine.seed", 1);
  private static final int ROUNDS = Integer.getInteger("moraine.rounds", 4);
  private static final int TABLES_PER_WRITER = 3;

  @TempDir Path data;
  @TempDir Path temp;

  private final Semaphore acknowledgements = new Semaphore(0);

  @Test
  void losesNoAcknowledgedCommitAndAppliesNoneByHalf() throws Exception {
    Random random = new Random(SEED);
    try (MoraineServer server =
        MoraineServer.builder(data).jvmOptions("-Djava.io.tmpdir=" + temp).start()) {
      List<Writer> writers = new ArrayList<>();
      for (String branch : List.of("main", "main", "main", "main", "left", "right")) {
        writers.add(new Writer(server, branch, "w" + writers.size() + "t"));
      }
      Engine.withTables(
          server, writers.stream().flatMap(writer -> writer.tables.stream()).toList());
      String start = server.client().createBranch("left", "main").commit();
      server.client().createBranch("right", "main");

      for (int round = 0; round < ROUNDS; round++) {
        acknowledgements.drainPermits();
        CompletableFuture<Void> load = Background.forEach(writers, Writer::writeUntilCutOff);
        boolean progressed =
            acknowledgements.tryAcquire(30 + random.nextInt(60), 2, TimeUnit.MINUTES);
        server.kill();
        load.join();
        assertThat(progressed).as("writers made progress").isTrue();

        server.restart();
        writers.forEach(Writer::checkAndSettle);
      }

      assertEveryCommitIsWhole(server.client(), start, writers);
    }
    try (Stream<Path> leftovers = Files.walk(temp)) {
      assertThat(leftovers.filter(Files::isRegularFile)).as("left by killed servers").isEmpty();
    }
  }

  private static void assertEveryCommitIsWhole(
      MoraineClient client, String start, List<Writer> writers) {
    List<String> history =
        Stream.iterate(
                client.commit("main"),
                commit -> !commit.id().equals(start),
                commit -> client.commit(commit.parents().get(0)))
            .map(Commit::id)
            .toList();
    List<String> merges = writers.stream().flatMap(writer -> writer.merges.stream()).toList();
    assertThat(merges).isNotEmpty().isSubsetOf(history);
    for (String commit : history) {
      Map<String, Long> rows =
          MoraineClient.all(page -> client.entries(commit, page))
              .collect(
                  Collectors.toMap(Entry::name, entry -> requireNonNullElse(entry.rows(), 0L)));
      for (Writer writer : writers) {
        assertThat(writer.tables.stream().map(table -> rows.get("db." + table)).distinct())
            .as("%s at %s, with seed %d", writer.tables, commit, SEED)
            .doesNotContainNull()
            .hasSize(1);
      }
    }
  }

  private record Request(String change, String key) {}

  /** Steps its tables in one transaction each, and merges each step if it writes on a branch. */
  private final class Writer {
    private final MoraineServer server;
    private final String branch;
    private final List<String> tables;
    private final List<Request> sent = new ArrayList<>();
    private final List<String> merges = new ArrayList<>();
    private int acknowledged;
    private int merged;

    Writer(MoraineServer server, String branch, String prefix) {
      this.server = server;
      this.branch = branch;
      this.tables = Engine.names(prefix, TABLES_PER_WRITER);
    }

    void writeUntilCutOff() {
      Engine engine = new Engine(server, branch);
      try {
        while (true) {
          sent.add(new Request(Engine.step(sent.size() + 1), Engine.newKey()));
          send(engine, sent.size());
          acknowledged++;
          merge();
          acknowledgements.release();
        }
      } catch (UncheckedIOException e) {
        assertThat(sent).as("the request that got no answer").hasSize(acknowledged + 1);
      } catch (MoraineException e) {
        assertThat(e.status()).as(e.getMessage()).isZero();
      }
    }

    void checkAndSettle() {
      Engine engine = new Engine(server, branch);
      Engine main = new Engine(server, "main");
      assertThat(engine.stepOf(tables)).isBetween((long) acknowledged, (long) sent.size());
      assertThat(main.stepOf(tables)).isBetween((long) merged, (long) sent.size());

      // Were the key forgotten, a request that had landed would now fail its requirement.
      for (int step = Math.max(1, acknowledged); step <= sent.size(); step++) {
        send(engine, step);
      }
      acknowledged = sent.size();
      merge();

      assertThat(main.stepOf(tables)).isEqualTo(acknowledged);
    }

    private void send(Engine engine, int step) {
      Request request = sent.get(step - 1);
      expect(204, engine.commitAll(tables, request.change(), request.key()));
    }

    private void merge() {
      if (!branch.equals("main")) {
        merges.add(server.client().merge(MergeRequest.of(branch, "main")).commit());
        merged = acknowledged;
      }
    }
  }
}
