package io.moraine.bench.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.bench.Branching;
import io.moraine.bench.Http;
import io.moraine.bench.RestTables;
import io.moraine.bench.ServerProcess;
import io.moraine.bench.Threads;
import io.moraine.bench.Timings;
import io.moraine.bench.TwoSides;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * The same requests for each catalog. Phases have a number of requests and not a length, so that
 * the faster catalog does not end up with larger tables.
 */
final class Workload {
  static final int THREADS = 16;
  private static final int TABLES = 10_000;
  private static final int WRITTEN_TABLES = 320;
  private static final Duration WARM_UP = Duration.ofMinutes(1);
  private static final int EARLIER_COMMITS = 6400;
  private static final int COMMITS = 3200;
  private static final int LOADS = 40_000;

  private final ServerProcess server;
  private final Branching api;
  private final RestTables tables;
  private final Map<Figure, Double> figures = new EnumMap<>(Figure.class);
  private final List<RestTables.Table> written = new ArrayList<>();
  private final int[] turns = new int[THREADS];

  Workload(ServerProcess server, Branching api) {
    this.server = server;
    this.api = api;
    tables = new RestTables(server.http(), "main");
  }

  Map<Figure, Double> run(Map<String, String> io) {
    phase("creating tables", this::create);
    phase("warming up", this::warmUp);
    phase("16 writers", this::manyWriters);
    phase("one writer", this::oneWriter);
    phase("loads", this::loads);
    phase("branches", this::branches);
    phase(
        "diffs and merges",
        () -> {
          TwoSides sides = new TwoSides(api, io, WRITTEN_TABLES).run();
          figures.put(Figure.DIFF, sides.diffs().medianMillis());
          figures.put(Figure.MERGE, sides.merges().medianMillis());
        });
    phase(
        "restarts",
        () -> {
          figures.put(Figure.MEMORY, server.residentMebibytes());
          figures.put(Figure.START, server.restartSeconds());
        });
    requireAllAppends();
    return figures;
  }

  /** The metadata of a written table. */
  byte[] metadata() {
    return tables.metadata(0).toString().getBytes(UTF_8);
  }

  private void phase(String name, Runnable work) {
    Set<Figure> known = Set.copyOf(figures.keySet());
    System.err.printf(Locale.ROOT, "  %s: %.0f s%n", name, Threads.run(1, thread -> work.run()));
    figures.forEach(
        (figure, value) -> {
          if (!known.contains(figure)) {
            System.err.println("    " + figure.row(value, null));
          }
        });
  }

  private void create() {
    tables.createNamespace();
    tables.create(0, TABLES);
    IntStream.range(0, WRITTEN_TABLES).forEach(index -> written.add(tables.open(index)));
  }

  /**
   * On shared cores a JVM's compiler needs time rather than requests. So each catalog gets the same
   * time, on branches of its own that leave the measured tables as they are.
   */
  private void warmUp() {
    long end = System.nanoTime() + WARM_UP.toNanos();
    for (int round = 0; System.nanoTime() < end; round++) {
      api.create("warm_up_" + round, "main", api.head("main"));
      var scratch = new RestTables(server.http(), "warm_up_" + round);
      Threads.run(
          THREADS,
          writer -> {
            List<RestTables.Table> own =
                IntStream.range(0, WRITTEN_TABLES / THREADS)
                    .mapToObj(i -> scratch.open(writer + THREADS * i))
                    .toList();
            for (int i = 0;
                i < (EARLIER_COMMITS + COMMITS) / THREADS && System.nanoTime() < end;
                i++) {
              scratch.append(own.get(i % own.size()));
            }
          });
    }
  }

  private void manyWriters() {
    Threads.share(THREADS, EARLIER_COMMITS, this::tryAppend);
    Timings timings = new Timings();
    AtomicInteger failed = new AtomicInteger();
    Duration cpuBefore = server.cpuTime();
    double seconds =
        Threads.share(
            THREADS,
            COMMITS,
            writer -> failed.addAndGet(timings.time(() -> tryAppend(writer)) ? 0 : 1));
    figures.put(Figure.COMMITS, (COMMITS - failed.get()) / seconds);
    figures.put(Figure.CPU, server.cpuTime().minus(cpuBefore).toMillis() / (double) COMMITS);
    figures.put(Figure.SLOW_COMMIT, timings.percentileMillis(99));
    figures.put(Figure.FAILED, (double) failed.get());
  }

  private boolean tryAppend(int writer) {
    int index = writer + THREADS * (turns[writer]++ % (WRITTEN_TABLES / THREADS));
    try {
      tables.append(written.get(index));
      return true;
    } catch (Http.Refused e) {
      written.set(index, tables.open(index));
      return false;
    }
  }

  private void oneWriter() {
    figures.put(
        Figure.COMMIT,
        Timings.warm(WRITTEN_TABLES, i -> tables.append(written.get(i % WRITTEN_TABLES)))
            .medianMillis());
    figures.put(
        Figure.TRANSACTION,
        Timings.warm(
                64,
                i ->
                    tables.appendToAll(
                        written.subList(i * 10 % WRITTEN_TABLES, i * 10 % WRITTEN_TABLES + 10)))
            .medianMillis());
  }

  private void loads() {
    IntConsumer load = reader -> tables.load(ThreadLocalRandom.current().nextInt(TABLES));
    Threads.share(THREADS, 2 * LOADS, load);
    figures.put(Figure.LOADS, LOADS / Threads.share(THREADS, LOADS, load));
  }

  private void branches() {
    String head = api.head("main");
    figures.put(
        Figure.BRANCH,
        Timings.warm(1000, i -> api.create("branch_" + i, "main", head)).medianMillis());
  }

  private void requireAllAppends() {
    for (int index = 0; index < WRITTEN_TABLES; index++) {
      if (tables.open(index).snapshots() != written.get(index).snapshots()) {
        throw new IllegalStateException(
            "An acknowledged append is missing from " + RestTables.nameOf(index));
      }
    }
  }
}
