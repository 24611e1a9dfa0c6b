package io.moraine.bench.feature;

import io.moraine.bench.RestTables;
import io.moraine.bench.ServerProcess;
import io.moraine.bench.Timings;
import io.moraine.testkit.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Times a small request with and without a token, on a data folder and on PostgreSQL. */
public final class TokenBenchmark {
  private static final int LOADS = 30_000;

  private TokenBenchmark() {}

  public static void measure(Path launcher, Path folder) {
    try (PostgresServer database = PostgresServer.start()) {
      for (String auth : List.of("none", "token")) {
        Path own = folder.resolve(auth);
        List<String> flags = List.of("--auth", auth, "--warehouse", own + "-warehouse");
        List<String> shared =
            Stream.concat(flags.stream(), Stream.of("--database", database.newDatabase())).toList();
        System.out.printf(
            Locale.ROOT,
            "A table load with --auth %s, median: %.2f ms on a data folder, %.2f ms on"
                + " PostgreSQL%n",
            auth,
            loadMillis(launcher, own, flags),
            loadMillis(launcher, folder.resolve(auth + "-shared"), shared));
      }
    }
  }

  private static double loadMillis(Path launcher, Path data, List<String> flags) {
    try (ServerProcess server = ServerProcess.moraine(launcher, data, flags)) {
      var tables = new RestTables(server.http(), "main");
      tables.createNamespace();
      tables.create(0, 1);
      return Timings.warm(LOADS, i -> tables.load(0)).medianMillis();
    }
  }
}
