package io.moraine.bench;

import io.moraine.bench.feature.CheckBenchmark;
import io.moraine.bench.feature.ClusterBenchmark;
import io.moraine.bench.feature.DataBenchmark;
import io.moraine.bench.feature.GcBenchmark;
import io.moraine.bench.feature.MergeBenchmark;
import io.moraine.bench.feature.PlanBenchmark;
import io.moraine.bench.feature.TokenBenchmark;
import io.moraine.bench.growth.LargeBackup;
import io.moraine.bench.growth.LongHistory;
import io.moraine.bench.growth.ManySnapshots;
import io.moraine.bench.growth.ManyTables;
import io.moraine.bench.growth.Soak;
import io.moraine.bench.peer.Comparison;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.PostgresServer;
import io.moraine.testkit.Project;
import io.moraine.testkit.S3Server;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code catalog-api/bench/run}. */
@Command(
    name = "catalog-api/bench/run",
    description =
        "Starts the servers that a benchmark needs in a scratch folder, and prints its figures.",
    sortOptions = false)
public final class Bench implements Callable<Integer> {
  enum Kind {
    NESSIE,
    S3,
    DISK,
    TABLES,
    HISTORY,
    SNAPSHOTS,
    SOAK,
    MERGE,
    CHECK,
    GC,
    DATA,
    PLAN,
    CLUSTER,
    TOKENS,
    BACKUP
  }

  @Parameters(
      paramLabel = "BENCHMARK",
      description = {
        "nessie: the catalog workload on S3, beside Nessie",
        "s3, disk: that workload on Moraine alone",
        "tables, history, snapshots: growth",
        "soak: mixed load beside garbage collection",
        "merge, check, gc, data, plan, cluster, tokens, backup: single features"
      })
  Kind kind = Kind.DISK;

  @Option(
      names = "--postgres",
      description = "Keep the catalog of nessie, s3 or disk in PostgreSQL.")
  boolean postgres;

  @Option(names = "--minutes", description = "The length of soak. Default: 10.")
  int minutes = 10;

  @Option(names = "--launcher", description = "Another moraine command than the checkout's.")
  Path launcher = Project.root().resolve("moraine");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this.")
  boolean help;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    boolean isWorkload = kind == Kind.NESSIE || kind == Kind.S3 || kind == Kind.DISK;
    if (postgres && !isWorkload) {
      throw new CommandLine.ParameterException(
          new CommandLine(this), "--postgres goes with nessie, s3 or disk");
    }
    Path folder = Files.createTempDirectory("moraine-bench");
    try {
      if (isWorkload) {
        compare(folder);
      } else if (kind == Kind.CLUSTER) {
        ClusterBenchmark.measure(launcher, folder);
      } else if (kind == Kind.TOKENS) {
        TokenBenchmark.measure(launcher, folder);
      } else {
        try (ServerProcess server =
            ServerProcess.moraine(
                launcher,
                folder,
                kind == Kind.SOAK ? Soak.FLAGS : List.of(),
                kind == Kind.PLAN ? PlanBenchmark.HEAP : "")) {
          measure(server, folder);
        }
      }
      return 0;
    } finally {
      ChildProcess.start(List.of("rm", "-rf", folder.toString()), Map.of())
          .awaitExit(Duration.ofMinutes(30));
    }
  }

  private void compare(Path folder) {
    try (PostgresServer database = postgres ? PostgresServer.start() : null;
        S3Server s3 = kind == Kind.DISK ? null : S3Server.start(folder.resolve("s3"))) {
      var comparison =
          new Comparison(
              launcher,
              folder,
              database == null ? List.of() : List.of("--database", database.newDatabase()));
      if (s3 == null) {
        comparison.onDisk();
      } else if (kind == Kind.NESSIE) {
        comparison.besideNessie(s3);
      } else {
        comparison.onS3(s3);
      }
    }
  }

  private void measure(ServerProcess server, Path data) throws Exception {
    URI url = server.http().server();
    switch (kind) {
      case TABLES -> ManyTables.measure(server, data);
      case HISTORY -> LongHistory.measure(server, data);
      case SNAPSHOTS -> ManySnapshots.measure(server, data);
      case SOAK -> new Soak(server, Duration.ofMinutes(minutes)).measure();
      case MERGE -> MergeBenchmark.measure(url);
      case CHECK -> CheckBenchmark.measure(url);
      case GC -> GcBenchmark.measure(url);
      case DATA -> DataBenchmark.measure(url);
      case PLAN -> PlanBenchmark.measure(url);
      case BACKUP -> LargeBackup.measure(server, data, launcher);
      case NESSIE, S3, DISK, CLUSTER, TOKENS ->
          throw new IllegalArgumentException(kind + " starts its own servers");
    }
  }
}
