package io.moraine.core.merge.oracle;

import io.moraine.core.testing.TestLake;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Plays a range of seeds on several threads, and shortens the histories that fail. */
final class Oracle {
  private static final int HISTORIES_PER_LAKE = 25;
  private static final int SHORTENED_PER_CHECK = 2;

  final Tally tally = new Tally();

  private final Path folder;
  private final int maxFailures;
  private final List<String> failures = new CopyOnWriteArrayList<>();

  private record Failure(Throwable cause, String story) {
    String check() {
      return cause instanceof Violation
          ? cause.getMessage().lines().findFirst().orElseThrow()
          : cause.getClass().getName();
    }
  }

  Oracle(Path folder, int maxFailures) {
    this.folder = folder;
    this.maxFailures = maxFailures;
  }

  /** Returns a report for each failure. */
  List<String> run(long firstSeed, int histories, int threads)
      throws InterruptedException, ExecutionException {
    AtomicLong next = new AtomicLong(firstSeed);
    Callable<Void> player =
        () -> {
          while (next.get() < firstSeed + histories && failures.size() < maxFailures) {
            playInOneLake(next, firstSeed + histories);
          }
          return null;
        };
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      for (Future<Void> result : pool.invokeAll(Collections.nCopies(threads, player))) {
        result.get();
      }
    } finally {
      pool.shutdownNow();
    }
    return failures;
  }

  private void playInOneLake(AtomicLong next, long end) throws IOException {
    Path home = Files.createTempDirectory(folder, "lake");
    try (TestLake lake = new TestLake(home)) {
      for (int i = 0; i < HISTORIES_PER_LAKE && failures.size() < maxFailures; i++) {
        long seed = next.getAndIncrement();
        if (seed < end) {
          tally.count("histories");
          play(lake, seed, Set.of(), tally).ifPresent(failure -> report(lake, seed, failure));
        }
      }
    }
    try (Stream<Path> files = Files.walk(home)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }

  private static Optional<Failure> play(
      TestLake lake, long seed, Set<Integer> omitted, Tally tally) {
    World world = new World(lake, tally);
    try {
      new Scenario(seed, world).play(omitted);
      return Optional.empty();
    } catch (Violation | RuntimeException e) {
      return Optional.of(new Failure(e, world.story()));
    }
  }

  /** Leaves out every step without which the same check still fails. */
  private static Failure shorten(TestLake lake, long seed, Failure failure) {
    Set<Integer> omitted = new HashSet<>();
    Failure shortest = failure;
    for (int step = Scenario.STEPS - 1; step >= 0; step--) {
      omitted.add(step);
      Optional<Failure> again =
          play(lake, seed, omitted, new Tally())
              .filter(other -> other.check().equals(failure.check()));
      if (again.isPresent()) {
        shortest = again.get();
      } else {
        omitted.remove(step);
      }
    }
    return shortest;
  }

  private void report(TestLake lake, long seed, Failure whole) {
    String event = "FAILED: " + whole.check();
    tally.count(event);
    Failure failure = tally.of(event) > SHORTENED_PER_CHECK ? whole : shorten(lake, seed, whole);
    StringWriter cause = new StringWriter();
    if (failure.cause() instanceof Violation) {
      cause.write(failure.cause().getMessage());
    } else {
      failure.cause().printStackTrace(new PrintWriter(cause));
    }
    String report =
        "Seed %d fails; rerun it with -Doracle.seed=%d -Doracle.histories=1. Its history:\n%s\n%s\n"
            .formatted(seed, seed, failure.story(), cause);
    System.out.println(report);
    failures.add(report);
  }
}
