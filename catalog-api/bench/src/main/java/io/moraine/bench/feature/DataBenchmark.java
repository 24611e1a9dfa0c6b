package io.moraine.bench.feature;

import io.moraine.bench.Catalogs;
import io.moraine.bench.Run;
import io.moraine.client.MoraineClient;
import io.moraine.testkit.Project;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.rest.RESTCatalog;

/** Times whole CLI commands on TPC-H {@code lineitem}, beside PyIceberg and bare DuckDB. */
public final class DataBenchmark {
  private static final int RUNS = 5;
  private static final int CHANGED_ROWS = 1000;
  private static final String AGGREGATE =
      """
      select l_returnflag, l_linestatus, sum(l_quantity), sum(l_extendedprice * (1 - l_discount)),
        sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)), avg(l_discount), count(*)
      from %s where l_shipdate <= date '1998-09-02' group by all order by all
      """;
  private static final String PYTHON_CATALOG =
      """
      import sys
      from pyiceberg.catalog import load_catalog
      url, branch, name, *rest = sys.argv[1:]
      catalog = load_catalog("lake", uri=url + "/iceberg", warehouse=branch)
      """;

  private final URI url;
  private final Path checkout;
  private final Path folder;
  private final String branch = "bench" + UUID.randomUUID().toString().substring(0, 8);
  private final String table = branch + ".lineitem0";

  private interface Command {
    Run run() throws IOException, InterruptedException;
  }

  private DataBenchmark(URI url, Path checkout, Path folder) {
    this.url = url;
    this.checkout = checkout;
    this.folder = folder;
  }

  /** Needs a checkout in which {@code .ci/run tools} has run. */
  public static void measure(URI url) throws IOException, InterruptedException, SQLException {
    Path folder = Files.createTempDirectory("moraine-bench");
    try {
      var benchmark = new DataBenchmark(url, Project.root(), folder);
      benchmark.load();
      benchmark.query();
      benchmark.diff();
      benchmark.smallCommands();
    } finally {
      try (Stream<Path> files = Files.list(folder)) {
        files.forEach(file -> file.toFile().delete());
      }
      Files.delete(folder);
    }
  }

  private void load() throws IOException, InterruptedException {
    MoraineClient client = MoraineClient.of(url);
    client.createBranch(branch, client.info().defaultBranch());
    Path csv = Lineitem.write(folder.resolve("lineitem.csv"), Lineitem.ROWS);
    moraine(
        branch,
        "load",
        branch + ".small",
        Lineitem.write(folder.resolve("few.csv"), CHANGED_ROWS).toString());
    List<Run> ours = new ArrayList<>();
    List<Run> theirs = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      ours.add(
          moraine(branch, "load", branch + ".lineitem" + run, csv.toString())
              .saying("6,001,215 rows"));
      theirs.add(
          python(
              """
              import pyarrow.csv
              rows = pyarrow.csv.read_csv(rest[0])
              catalog.create_table(name, rows.schema).append(rows)
              """,
              branch,
              branch + ".python" + run,
              csv.toString()));
    }
    print("Load", Run.summary(ours));
    print("Load with pyarrow and PyIceberg", Run.summary(theirs));
    print(
        "Load by month",
        moraine(
            branch,
            "load",
            branch + ".monthly",
            csv.toString(),
            "--partition-by",
            "month(l_shipdate)"));
    List<String> tenfold = new ArrayList<>(List.of("load", branch + ".tenfold"));
    for (int copy = 0; copy < 10; copy++) {
      tenfold.add(Files.createLink(folder.resolve(copy + ".csv"), csv).toString());
    }
    print(
        "Load ten times the rows",
        moraine(branch, tenfold.toArray(new String[0])).saying("60,012,150 rows"));
  }

  private void query() throws IOException, InterruptedException, SQLException {
    String file = dataFile().location().replaceFirst("^file:", "").replace("'", "''");
    List<Run> bare = new ArrayList<>();
    for (int run = 0; run < RUNS; run++) {
      try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
          Statement statement = duckDb.createStatement()) {
        long start = System.nanoTime();
        try (ResultSet rows =
            statement.executeQuery(AGGREGATE.formatted("read_parquet('" + file + "')"))) {
          rows.next();
          bare.add(new Run((System.nanoTime() - start) / 1e9, 0, rows.getString(3)));
        }
      }
    }
    String answer = bare.get(0).output();
    print(
        "Aggregate",
        repeated(
            () ->
                moraine(branch, "sql", AGGREGATE.formatted(table), "--format", "csv")
                    .saying(answer)));
    print(
        "Start-up: the same on 1,000 rows",
        repeated(() -> moraine(branch, "sql", AGGREGATE.formatted(branch + ".small"))));
    print("Aggregate in DuckDB on the bare file", Run.summary(bare));
  }

  private void diff() throws IOException, InterruptedException {
    String appended = fork("append");
    moraine(appended, "load", table, folder.resolve("few.csv").toString());
    diff("1,000 appended rows", appended, "1,000 rows added");

    String deleted = fork("merge-on-read");
    deleteScatteredRows(deleted);
    diff("1,000 scattered position deletes", deleted, "1,000 rows removed");

    String rewritten = fork("copy-on-write");
    python(
        """
        import pyarrow as pa, pyarrow.compute as pc
        table = catalog.load_table(name)
        rows = table.scan().to_arrow()
        chosen = pa.array([row % 6002 == 0 for row in range(rows.num_rows)])
        table.overwrite(rows.set_column(4, "l_quantity", pc.if_else(chosen, 99, rows["l_quantity"])))
        """,
        rewritten, table);
    diff(
        "1,000 scattered updates, all files rewritten",
        rewritten,
        "1,000 rows changed",
        "--key",
        "l_orderkey,l_linenumber");
  }

  private void diff(String change, String other, String expected, String... options)
      throws IOException, InterruptedException {
    String[] command =
        Stream.concat(
                Stream.of("diff", branch, other, "--table", table, "--rows"), Stream.of(options))
            .toArray(String[]::new);
    print("Row diff of " + change, repeated(() -> moraine(branch, command).saying(expected)));
  }

  private void smallCommands() throws IOException, InterruptedException {
    String small = branch + ".small";
    String few = folder.resolve("few.csv").toString();
    print("status", repeated(() -> moraine(branch, "status")));
    print(
        "table alter",
        repeated(
            () ->
                moraine(branch, "table", "alter", small, "--property", "at=" + System.nanoTime())));
    print("cat of 1,000 rows", repeated(() -> moraine(branch, "cat", small, "--format", "csv")));
    print(
        "load of 1,000 rows",
        repeated(() -> moraine(branch, "load", small + System.nanoTime(), few)));
  }

  private void deleteScatteredRows(String on) throws IOException {
    DataFile data = dataFile();
    try (RESTCatalog catalog = Catalogs.connect(url, on)) {
      Table target = catalog.loadTable(TableIdentifier.parse(table));
      OutputFile file =
          target
              .io()
              .newOutputFile(
                  target.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet"));
      var writer = Parquet.writeDeletes(file).withSpec(target.spec()).buildPositionWriter();
      try (writer) {
        for (long row = 0; row < CHANGED_ROWS; row++) {
          writer.write(
              PositionDelete.create()
                  .set(data.location(), row * (data.recordCount() / CHANGED_ROWS)));
        }
      }
      target.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
    }
  }

  private DataFile dataFile() throws IOException {
    try (RESTCatalog catalog = Catalogs.connect(url, branch);
        CloseableIterable<FileScanTask> tasks =
            catalog.loadTable(TableIdentifier.parse(table)).newScan().planFiles()) {
      DataFile file = tasks.iterator().next().file();
      if (file.recordCount() != Lineitem.ROWS) {
        throw new IllegalStateException("The table was expected to fit one file");
      }
      return file;
    }
  }

  private String fork(String name) {
    return MoraineClient.of(url).createBranch(branch + "-" + name, branch).name();
  }

  private Run moraine(String ref, String... arguments) throws IOException, InterruptedException {
    return Run.of(
        Stream.concat(
                Stream.of(
                    checkout.resolve("moraine").toString(), "--url", url.toString(), "--ref", ref),
                Stream.of(arguments))
            .toList());
  }

  private Run python(String script, String... arguments) throws IOException, InterruptedException {
    return Run.of(
        Stream.concat(
                Stream.of(
                    checkout.resolve(".tools/bin/python").toString(),
                    "-c",
                    PYTHON_CATALOG + script,
                    url.toString()),
                Stream.of(arguments))
            .toList());
  }

  private static Run repeated(Command command) throws IOException, InterruptedException {
    List<Run> runs = new ArrayList<>();
    while (runs.size() < RUNS) {
      runs.add(command.run());
    }
    return Run.summary(runs);
  }

  private static void print(String what, Run run) {
    System.out.printf("%-58s %s%n", what, run);
  }
}
