package io.moraine.bench.growth;

import io.moraine.bench.Catalogs;
import io.moraine.bench.RestTables;
import io.moraine.bench.ServerProcess;
import io.moraine.bench.SyntheticTable;
import io.moraine.bench.Threads;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.GcRequest;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.RefType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * Writes, reads, branches and merges beside garbage collection, and samples the server's memory and
 * open files. Any failed request or job, and any wrong row count, ends it.
 */
public final class Soak {
  /** Small caches are full within the first minute, so they cannot pass for a leak or hide one. */
  public static final List<String> FLAGS = List.of("--cache-bytes", String.valueOf(16 << 20));

  private static final int WRITERS = 2;
  private static final int SAMPLES = 10;
  private static final int APPENDS_PER_TABLE = 20;

  private final ServerProcess server;
  private final MoraineClient client;
  private final Duration length;
  private final LongAdder commits = new LongAdder();
  private final LongAdder reads = new LongAdder();
  private final LongAdder collections = new LongAdder();
  private volatile boolean isOver;

  public Soak(ServerProcess server, Duration length) {
    this.server = server;
    this.length = length;
    client = MoraineClient.of(server.http().server());
  }

  public void measure() {
    var tables = new RestTables(server.http(), "main");
    tables.createNamespace();
    tables.create(0, 1000);
    List<Runnable> roles =
        new ArrayList<>(List.of(this::sample, () -> read(tables), this::collect));
    IntStream.range(0, WRITERS).forEach(writer -> roles.add(() -> write("w" + writer)));
    Threads.run(
        roles.size(),
        role -> {
          try {
            roles.get(role).run();
          } finally {
            isOver = true;
          }
        });
    finish(client.jobs().startVerify());
  }

  /** Tables come and go, so that the catalog keeps its size and all growth is a leak. */
  private void write(String writer) {
    try (RESTCatalog main = Catalogs.connect(server.http().server(), "main")) {
      for (int round = 0; !isOver; round++) {
        String branch = writer + "_" + round;
        TableIdentifier name = TableIdentifier.of(RestTables.NAMESPACE, branch);
        SyntheticTable.create(main, name, 0);
        client.createBranch(branch, "main");
        try (RESTCatalog side = Catalogs.connect(server.http().server(), branch)) {
          for (RESTCatalog catalog : List.of(main, side)) {
            var table = new SyntheticTable(catalog, name, SyntheticTable::createEmptyFile);
            IntStream.range(0, APPENDS_PER_TABLE / 2).forEach(i -> table.stream());
          }
        }
        client.diff("main", branch, PageRequest.first(100));
        client.merge(MergeRequest.of(branch, "main"));
        Long rows = client.describe("main", name.toString()).entry().rows();
        if (rows == null || rows != APPENDS_PER_TABLE * SyntheticTable.ROWS_PER_FILE) {
          throw new IllegalStateException("A merge gave " + rows + " rows");
        }
        client.deleteRef(RefType.BRANCH, branch);
        main.dropTable(name, false);
        commits.add(APPENDS_PER_TABLE + 3);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void read(RestTables tables) {
    while (!isOver) {
      tables.load(ThreadLocalRandom.current().nextInt(1000));
      client.log("main", PageRequest.first(20));
      reads.add(2);
      LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
    }
  }

  private void collect() {
    while (!isOver) {
      finish(client.jobs().startGc(GcRequest.defaults().withRetain("20s").withGrace("20s")));
      collections.increment();
      LockSupport.parkNanos(Duration.ofSeconds(5).toNanos());
    }
  }

  private void finish(Job started) {
    Job job = client.jobs().await(started.id());
    if (job.state() != JobState.SUCCEEDED) {
      throw new IllegalStateException("A job failed: " + job);
    }
  }

  private void sample() {
    System.out.println(
        "| Second | Commits | Reads | Collections | Live heap | Resident, outside the heap | Open"
            + " files |\n"
            + "|---|---|---|---|---|---|---|");
    long start = System.nanoTime();
    for (int sample = 1; sample <= SAMPLES; sample++) {
      while (!isOver && System.nanoTime() - start < length.toNanos() * sample / SAMPLES) {
        LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
      }
      if (isOver) {
        return;
      }
      Footprint held = Footprint.of(server.pid());
      System.out.printf(
          Locale.ROOT,
          "| %d | %,d | %,d | %d | %.0f MiB | %.0f MiB | %d |%n",
          length.toSeconds() * sample / SAMPLES,
          commits.sum(),
          reads.sum(),
          collections.sum(),
          held.liveHeapMebibytes(),
          held.nativeMebibytes(),
          held.openFiles());
    }
  }
}
