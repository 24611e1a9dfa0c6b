package io.moraine.bench.feature;

import static java.util.Objects.requireNonNull;

import io.moraine.bench.Catalogs;
import io.moraine.bench.SyntheticTable;
import io.moraine.bench.Timings;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.RefType;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/** Times merges into large tables, alone and beside other writers. It wants a local warehouse. */
public final class MergeBenchmark {
  private static final int APPENDS = 10;
  private static final int WARM_UP_MERGES = 15;
  private static final int MERGES = 15;
  private static final Duration WRITER_PERIOD = Duration.ofMillis(50);

  private final URI url;
  private final MoraineClient client;
  private final String target = "bench-" + UUID.randomUUID().toString().substring(0, 8);
  private final RESTCatalog onTarget;
  private int sources;

  private MergeBenchmark(URI url) {
    this.url = url;
    client = MoraineClient.of(url);
    client.createBranch(target, client.info().defaultBranch());
    onTarget = Catalogs.connect(url, target);
    onTarget.createNamespace(Namespace.of(target));
  }

  public static void measure(URI url) throws IOException {
    MergeBenchmark benchmark = new MergeBenchmark(url);
    benchmark.mergeAppends(benchmark.create("warm_up", 1000), WARM_UP_MERGES);
    Timings small = benchmark.mergeAppends(benchmark.create("small", 10_000), MERGES);
    System.out.println("10 appends into 10,000 files:  " + small);
    benchmark.mergeBesideWriters(benchmark.create("busy", 10_000));
    TableIdentifier table = benchmark.create("large", 100_000);
    Timings large = benchmark.mergeAppends(table, MERGES);
    System.out.printf(
        Locale.ROOT,
        "10 appends into 100,000 files: %s (%.2f times)%n",
        large,
        large.medianMillis() / small.medianMillis());
    System.out.println("1 delete from 100,000 files:   " + benchmark.mergeDeletes(table));
    benchmark.onTarget.close();
  }

  private Timings mergeAppends(TableIdentifier table, int merges) throws IOException {
    Timings timings = new Timings();
    for (int i = 0; i < merges; i++) {
      String source =
          branchWith(
              table, written -> IntStream.range(0, APPENDS).forEach(append -> written.append()));
      new SyntheticTable(onTarget, table).append();
      long before = rowsOf(table);
      merge(source, timings);
      if (rowsOf(table) != before + (long) APPENDS * SyntheticTable.ROWS_PER_FILE) {
        throw new IllegalStateException("The merge lost or repeated rows");
      }
    }
    return timings;
  }

  /** The file to delete lies in a large manifest, which the merge must find and write anew. */
  private Timings mergeDeletes(TableIdentifier table) throws IOException {
    SyntheticTable moving = new SyntheticTable(onTarget, table);
    List<DataFile> files = Stream.generate(moving::append).limit(5).toList();
    onTarget.loadTable(table).rewriteManifests().clusterBy(file -> 0).commit();
    Timings timings = new Timings();
    for (DataFile file : files) {
      String source = branchWith(table, written -> written.delete(file));
      moving.append();
      merge(source, timings);
    }
    return timings;
  }

  private void mergeBesideWriters(TableIdentifier table) throws IOException {
    TableIdentifier other = create("other", 0);
    List<String> branches = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      branches.add(
          branchWith(
              table, written -> IntStream.range(0, APPENDS).forEach(append -> written.append())));
    }
    Timings sameTable = new Timings();
    Timings otherTable = new Timings();
    Timings merges = new Timings();
    AtomicBoolean done = new AtomicBoolean();
    ExecutorService writers = Executors.newFixedThreadPool(2);
    long start = System.nanoTime();
    try {
      CompletableFuture<?> writing =
          CompletableFuture.allOf(
              CompletableFuture.runAsync(() -> keepAppending(table, sameTable, done), writers),
              CompletableFuture.runAsync(() -> keepAppending(other, otherTable, done), writers));
      for (String source : branches) {
        LockSupport.parkNanos(Duration.ofSeconds(2).toNanos());
        merge(source, merges);
      }
      done.set(true);
      writing.join();
    } finally {
      done.set(true);
      writers.shutdown();
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    System.out.printf(
        Locale.ROOT,
        "10 appends beside a writer of that table at %.1f commits a second: %s%n",
        sameTable.count() / seconds,
        merges);
    System.out.println("  that writer's appends:       " + sameTable);
    System.out.println("  appends to another table:    " + otherTable);
  }

  private void keepAppending(TableIdentifier name, Timings timings, AtomicBoolean done) {
    SyntheticTable table = new SyntheticTable(onTarget, name);
    for (long due = System.nanoTime(); !done.get(); due += WRITER_PERIOD.toNanos()) {
      LockSupport.parkNanos(due - System.nanoTime());
      timings.time(table::stream);
    }
  }

  private void merge(String source, Timings timings) {
    MergeResult result = timings.time(() -> client.merge(MergeRequest.of(source, target)));
    if (!result.entries().get(0).action().equals("replayed")) {
      throw new IllegalStateException("Nothing was replayed: " + result);
    }
    client.deleteRef(RefType.BRANCH, source);
  }

  private String branchWith(TableIdentifier table, Consumer<SyntheticTable> work)
      throws IOException {
    String source = target + "/" + ++sources;
    client.createBranch(source, target);
    try (RESTCatalog onSource = Catalogs.connect(url, source)) {
      work.accept(new SyntheticTable(onSource, table));
    }
    return source;
  }

  private TableIdentifier create(String name, int files) {
    TableIdentifier table = TableIdentifier.of(target, name);
    SyntheticTable.create(onTarget, table, files);
    return table;
  }

  private long rowsOf(TableIdentifier table) {
    return requireNonNull(client.describe(target, table.toString()).entry().rows());
  }
}
