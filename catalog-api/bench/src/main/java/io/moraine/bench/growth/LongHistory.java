package io.moraine.bench.growth;

import io.moraine.bench.Catalogs;
import io.moraine.bench.Http;
import io.moraine.bench.MoraineBranching;
import io.moraine.bench.RestTables;
import io.moraine.bench.ServerProcess;
import io.moraine.bench.Timings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/** Times reading history, merging an old branch and starting, with a million commits. */
public final class LongHistory {
  private static final int COMMITS = 1_000_000;
  private static final int BEHIND = 100_000;
  private static final int BRANCHES = 10_000;
  private static final int OLD_BRANCHES = 5;
  private static final int FIRST_FILLER = 20;

  private LongHistory() {}

  public static void measure(ServerProcess server, Path data) throws IOException {
    Http http = server.http();
    var tables = new RestTables(http, "main");
    tables.createNamespace();
    tables.create(0, FIRST_FILLER);
    double emptyStart = server.restartSeconds();
    server.stop();
    long from = System.currentTimeMillis();
    try (Filler filler = new Filler(data)) {
      filler.addTables(FIRST_FILLER, 1000);
      for (int count = 0; count < COMMITS; count += BEHIND) {
        if (count == COMMITS - BEHIND) {
          filler.addBranches("old_", BRANCHES);
        }
        filler.addCommits(BEHIND, FIRST_FILLER);
        System.err.printf(
            Locale.ROOT,
            "  %,d commits after %d s%n",
            count + BEHIND,
            (System.currentTimeMillis() - from) / 1000);
      }
    }
    long to = System.currentTimeMillis();
    server.start();
    double busyStart = server.restartSeconds();
    server.awaitIdle();
    double fullStart = server.restartSeconds();

    // Each request starts at another moment, so that none is answered from a cache.
    Supplier<String> sometime =
        () ->
            "main@"
                + Instant.ofEpochMilli(
                    ThreadLocalRandom.current().nextLong((3 * from + to) / 4, to));
    page(http, "A page of the log", () -> "log?limit=100&rev=" + sometime.get());
    page(
        http,
        "A page of one table's log",
        () ->
            "log?limit=100&table=db." + RestTables.nameOf(FIRST_FILLER) + "&rev=" + sometime.get());
    page(
        http,
        "A page of the branches",
        () -> "refs?limit=100&prefix=old_" + ThreadLocalRandom.current().nextInt(10, 100));
    System.out.println(
        "Resolving main@TIME: "
            + Timings.warm(
                50, i -> http.send("GET", "/api/v1/commit?rev=" + sometime.get(), null)));
    System.out.println("Merging a branch 100,000 commits behind: " + mergeOld(http));
    System.out.printf(
        Locale.ROOT,
        "Start: %.1f s; %.1f s when it was empty, and %.1f s while RocksDB compacted the fill%n",
        fullStart,
        emptyStart,
        busyStart);
  }

  private static void page(Http http, String title, Supplier<String> query) {
    IntConsumer request =
        i -> {
          if (http.json("GET", "/api/v1/" + query.get(), null).path("items").size() != 100) {
            throw new IllegalStateException(title + " is not full");
          }
        };
    System.out.println(title + ": " + Timings.warm(50, request));
  }

  private static Timings mergeOld(Http http) throws IOException {
    Timings timings = new Timings();
    for (int i = 0; i < OLD_BRANCHES; i++) {
      String branch = "old_" + i;
      try (RESTCatalog catalog = Catalogs.connect(http.server(), branch)) {
        catalog
            .loadTable(TableIdentifier.of(RestTables.NAMESPACE, RestTables.nameOf(i)))
            .updateProperties()
            .set("by", branch)
            .commit();
      }
      timings.run(() -> new MoraineBranching(http).merge(branch, "", "main", ""));
    }
    return timings;
  }
}
