package io.moraine.bench.feature;

import io.moraine.bench.RestTables;
import io.moraine.bench.ServerProcess;
import io.moraine.bench.Threads;
import io.moraine.testkit.PostgresServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Counts the commits of 16 writers on one branch, through one server and spread over two. */
public final class ClusterBenchmark {
  private static final int WRITERS = 16;
  private static final int TABLES_PER_WRITER = 20;
  private static final int TABLES = WRITERS * TABLES_PER_WRITER;
  private static final int COMMITS = 3200;

  private ClusterBenchmark() {}

  public static void measure(Path launcher, Path folder) {
    try (PostgresServer database = PostgresServer.start()) {
      List<String> flags =
          List.of(
              "--database",
              database.newDatabase(),
              "--warehouse",
              folder.resolve("warehouse").toString());
      try (ServerProcess first = ServerProcess.moraine(launcher, folder, flags);
          ServerProcess second = ServerProcess.moraine(launcher, folder, flags)) {
        var one = new RestTables(first.http(), "main");
        var other = new RestTables(second.http(), "main");
        one.createNamespace();
        one.create(0, 3 * TABLES);
        commitsPerSecond(List.of(one, other), 0, 4 * COMMITS);
        System.out.printf(
            Locale.ROOT,
            "Commits of 16 writers on one branch: %,.0f/s through one server, %,.0f/s through"
                + " two%n",
            commitsPerSecond(List.of(one), TABLES, COMMITS),
            commitsPerSecond(List.of(one, other), 2 * TABLES, COMMITS));
      }
    }
  }

  private static double commitsPerSecond(List<RestTables> servers, int firstTable, int commits) {
    List<RestTables.Table> tables =
        IntStream.range(firstTable, firstTable + TABLES).mapToObj(servers.get(0)::open).toList();
    int[] turns = new int[WRITERS];
    return commits
        / Threads.share(
            WRITERS,
            commits,
            writer ->
                servers
                    .get(writer % servers.size())
                    .append(tables.get(writer + WRITERS * (turns[writer]++ % TABLES_PER_WRITER))));
  }
}
