package io.moraine.server.operations;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.moraine.core.Catalog;
import io.moraine.core.write.Activity;
import io.moraine.core.write.Move;
import io.moraine.versionstore.VersionStore;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;

/** The catalog's metrics. No label names a table, ref or principal, so their number is fixed. */
@Singleton
final class CatalogMetrics {
  private static final Duration[] LATENCY_BUCKETS =
      LongStream.of(1, 2, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000, 30_000, 120_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final MeterRegistry registry;
  private final Catalog catalog;

  CatalogMetrics(MeterRegistry registry, Catalog catalog) {
    this.registry = registry;
    this.catalog = catalog;
  }

  void register(@Observes StartupEvent started) {
    Activity activity = catalog.activity();
    Map<Move, Timer> latencies = new EnumMap<>(Move.class);
    for (Move move : List.of(Move.WRITE, Move.PUBLISH, Move.UPKEEP)) {
      latencies.put(move, latency(move));
    }
    activity.onCommit(
        (move, time) ->
            Optional.ofNullable(latencies.get(move)).orElseGet(() -> latency(move)).record(time));
    Gauge.builder("moraine.commit.queue.depth", activity::writers)
        .description("Writers that are running or waiting, on all branches")
        .register(registry);
    counter("moraine.commit.retries", "Commits that the server made again", activity::retries);
    String conflicts = "Commits and merges that a conflict stopped";
    counter("moraine.conflicts", conflicts, activity::commitConflicts, "kind", "commit");
    counter("moraine.conflicts", conflicts, activity::mergeConflicts, "kind", "merge");
    cache(
        "metadata",
        () -> catalog.metadataCacheStats().hitCount(),
        () -> catalog.metadataCacheStats().missCount());
    VersionStore store = catalog.store();
    cache("tree", () -> store.treeCacheCounts().hits(), () -> store.treeCacheCounts().misses());
    cache(
        "commit", () -> store.commitCacheCounts().hits(), () -> store.commitCacheCounts().misses());
  }

  private Timer latency(Move move) {
    return Timer.builder("moraine.commit.duration")
        .description("The time from a branch's gate to the disk, of commits that landed")
        .tag("kind", move.name().toLowerCase(Locale.ROOT))
        .serviceLevelObjectives(LATENCY_BUCKETS)
        .register(registry);
  }

  private void cache(String name, LongSupplier hits, LongSupplier misses) {
    counter("moraine.cache.hits", "Reads that a cache answered", hits, "cache", name);
    counter("moraine.cache.misses", "Reads that went to storage", misses, "cache", name);
  }

  private void counter(String name, String description, LongSupplier total, String... tags) {
    // The registry holds its subject weakly, so that must be something that lives on.
    FunctionCounter.builder(name, this, ignored -> (double) total.getAsLong())
        .description(description)
        .tags(tags)
        .register(registry);
  }
}
