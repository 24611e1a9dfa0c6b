package io.moraine.bench.feature;

import static java.util.Objects.requireNonNull;

import io.moraine.bench.Catalogs;
import io.moraine.bench.SyntheticTable;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.GcRequest;
import io.moraine.client.api.GcResult;
import io.moraine.client.api.Job;
import io.moraine.client.api.RefType;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * Times garbage collection over 100 branches of tables with real manifests and empty data files, at
 * one size and then at ten times that. It collects all that it can, so it wants a new server with a
 * local warehouse.
 */
public final class GcBenchmark {
  private static final int BRANCHES = 100;
  private static final int FILES_PER_TABLE = 10_000;

  private static final String NAMESPACE = "gc";
  private static final GcRequest ALL_OUT = GcRequest.defaults().withRetain("0").withGrace("0");

  private final URI url;
  private final MoraineClient client;
  private int tables;

  private GcBenchmark(URI url) {
    this.url = url;
    client = MoraineClient.of(url);
  }

  public static void measure(URI url) throws IOException {
    var benchmark = new GcBenchmark(url);
    try (RESTCatalog catalog = Catalogs.connect(benchmark.url, "main")) {
      catalog.createNamespace(Namespace.of(NAMESPACE));
      benchmark.run(catalog, "Warming up", 10);
      benchmark.run(catalog, "100,000 files", 10);
      benchmark.run(catalog, "1,000,000 files", 100);
    }
  }

  /**
   * A tenth of the tables are dropped, and each branch has files of its own in one of the others.
   */
  private void run(RESTCatalog catalog, String title, int count) throws IOException {
    List<TableIdentifier> names = new ArrayList<>(catalog.listTables(Namespace.of(NAMESPACE)));
    while (names.size() < count) {
      TableIdentifier name = TableIdentifier.of(NAMESPACE, "t" + tables++);
      SyntheticTable.create(catalog, name, FILES_PER_TABLE, SyntheticTable::createEmptyFile);
      names.add(name);
    }
    names.subList(0, count / 10).forEach(name -> catalog.dropTable(name, false));
    for (int branch = 0; branch < BRANCHES; branch++) {
      client.createBranch("b" + branch, "main");
      try (RESTCatalog own = Catalogs.connect(url, "b" + branch)) {
        new SyntheticTable(
                own,
                names.get(count / 10 + branch % (count - count / 10)),
                SyntheticTable::createEmptyFile)
            .stream();
      }
    }
    collect(title);
    IntStream.range(0, BRANCHES).forEach(branch -> client.deleteRef(RefType.BRANCH, "b" + branch));
  }

  private void collect(String title) {
    for (GcRequest request : List.of(ALL_OUT.asDryRun(), ALL_OUT)) {
      long start = System.nanoTime();
      Job job = client.jobs().await(client.jobs().startGc(request).id());
      double seconds = (System.nanoTime() - start) / 1e9;
      GcResult result =
          requireNonNull(requireNonNull(job.result(), () -> String.valueOf(job.error())).gc());
      System.out.printf(
          Locale.ROOT,
          "%-16s %-8s %6.1f s: kept %,d files, freed %,d, read %,d manifests%n",
          title,
          job.dryRun() ? "dry run" : "",
          seconds,
          result.kept().files(),
          result.freed().files(),
          result.manifestsRead());
    }
  }
}
