package io.moraine.bench.growth;

import io.moraine.bench.MoraineBranching;
import io.moraine.bench.RestTables;
import io.moraine.bench.ServerProcess;
import io.moraine.bench.Timings;
import io.moraine.bench.TwoSides;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times everyday requests with 10,000 tables, and again with a million. */
public final class ManyTables {
  private static final int WRITTEN = 320;
  private static final int REAL = WRITTEN + TwoSides.TABLES;
  private static final List<String> TITLES =
      List.of("Commit", "Create a branch", "Diff of 10 tables a side", "Their merge");

  private ManyTables() {}

  public static void measure(ServerProcess server, Path data) {
    var tables = new RestTables(server.http(), "main");
    tables.createNamespace();
    tables.create(0, REAL);
    grow(server, data, REAL, 10_000);
    List<Double> few = time(server, "few");
    grow(server, data, 10_000, 1_000_000);
    List<Double> many = time(server, "many");
    System.out.println(
        "| Median | 10,000 tables | 1,000,000 tables | Times slower |\n|---|---|---|---|");
    for (int i = 0; i < TITLES.size(); i++) {
      System.out.printf(
          Locale.ROOT,
          "| %s | %.1f ms | %.1f ms | %.1f |%n",
          TITLES.get(i),
          few.get(i),
          many.get(i),
          many.get(i) / few.get(i));
    }
    System.out.printf(Locale.ROOT, "%nResident memory: %,.0f MiB%n", server.residentMebibytes());
  }

  private static void grow(ServerProcess server, Path data, int from, int to) {
    server.stop();
    try (Filler filler = new Filler(data)) {
      filler.addTables(from, to);
    }
    server.start();
  }

  private static List<Double> time(ServerProcess server, String round) {
    var api = new MoraineBranching(server.http());
    // On a branch, so that both rounds start from tables without snapshots.
    api.create(round, "main", "main");
    var tables = new RestTables(server.http(), round);
    List<RestTables.Table> written = IntStream.range(0, WRITTEN).mapToObj(tables::open).toList();
    Timings commits = Timings.warm(2000, i -> tables.append(written.get(i % WRITTEN)));
    Timings branches = Timings.warm(500, i -> api.create(round + "_" + i, "main", "main"));
    TwoSides sides = new TwoSides(api, Map.of(), WRITTEN).run();
    return Stream.of(commits, branches, sides.diffs(), sides.merges())
        .map(Timings::medianMillis)
        .toList();
  }
}
