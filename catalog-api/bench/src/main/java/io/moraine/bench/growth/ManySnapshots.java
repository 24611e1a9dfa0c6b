package io.moraine.bench.growth;

import io.moraine.bench.RestTables;
import io.moraine.bench.ServerProcess;
import io.moraine.bench.Timings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times loads and commits of one table as its history grows, and what a commit adds to the store.
 */
public final class ManySnapshots {
  private static final int REQUESTS = 30;

  private ManySnapshots() {}

  public static void measure(ServerProcess server, Path data) throws IOException {
    var tables = new RestTables(server.http(), "main");
    tables.createNamespace();
    tables.create(0, 10_000);
    RestTables.Table warmUp = tables.open(1);
    IntStream.range(0, 1000).forEach(i -> tables.append(warmUp));
    RestTables.Table table = tables.open(0);
    System.out.println(
        "| Snapshots | Metadata | Load | Commit | The store grows by |\n|---|---|---|---|---|");
    for (int size : List.of(1000, 3000, 10_000)) {
      tables.append(table, (int) (size - table.snapshots()));
      long bytes = tables.load(0);
      Timings loads = Timings.warm(REQUESTS, i -> tables.load(0));
      Timings commits = Timings.warm(REQUESTS, i -> tables.append(table));
      // The median, since the folder jumps and shrinks as RocksDB flushes and compacts.
      long[] growth = new long[REQUESTS];
      for (int i = 0; i < REQUESTS; i++) {
        long before = sizeOf(data.resolve("store"));
        tables.append(table);
        growth[i] = sizeOf(data.resolve("store")) - before;
      }
      Arrays.sort(growth);
      System.out.printf(
          Locale.ROOT,
          "| %,d | %,d KB | %.1f ms | %.1f ms | %.1f KB a commit |%n",
          size,
          bytes / 1000,
          loads.medianMillis(),
          commits.medianMillis(),
          growth[REQUESTS / 2] / 1000.0);
    }
  }

  private static long sizeOf(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.mapToLong(file -> file.toFile().length()).sum();
    }
  }
}
