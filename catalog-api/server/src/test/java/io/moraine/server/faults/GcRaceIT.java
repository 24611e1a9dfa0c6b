package io.moraine.server.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.CompactRequest;
import io.moraine.client.api.ExpireRequest;
import io.moraine.client.api.GcRequest;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import io.moraine.format.storage.LocalFileIO;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Collects without pause and without retention, beside writers, merges, branches from old commits,
 * compaction and expiry, and kills the server. {@code -Dmoraine.seed=N} picks other steps and
 * moments.
 */
class GcRaceIT {
  private static final long SEED = Long.getLong("moraine.seed", 1);
  private static final int ROUNDS = Integer.getInteger("moraine.rounds", 2);
  private static final String NAME = "db.orders";
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));

  private final AtomicLong ids = new AtomicLong();
  private final AtomicLong freedFiles = new AtomicLong();
  private final Set<Long> published = ConcurrentHashMap.newKeySet();
  private final Semaphore merges = new Semaphore(0);
  private final List<String> oldCommits = new CopyOnWriteArrayList<>();
  private MoraineServer server;
  private MoraineClient client;

  @Test
  void everyRetainedRevisionReadsWhole(@TempDir Path data) throws Exception {
    Random random = new Random(SEED);
    try (MoraineServer started = MoraineServer.start(data)) {
      server = started;
      client = server.client();
      try (RESTCatalog catalog = connect("main")) {
        catalog.createNamespace(Namespace.of("db"));
        catalog.createTable(TableIdentifier.parse(NAME), SCHEMA);
      }
      oldCommits.add(client.ref("main").commit());
      for (int round = 0; round < ROUNDS; round++) {
        GcRequest request =
            GcRequest.defaults().withRetain("0").withGrace(round % 2 == 0 ? "0" : "1s");
        Random one = new Random(random.nextLong());
        Random other = new Random(random.nextLong());
        merges.drainPermits();
        CompletableFuture<Void> load =
            Background.forEach(
                List.<Runnable>of(() -> publish(one), () -> publish(other), () -> collect(request)),
                this::untilCutOff);
        boolean progressed = merges.tryAcquire(8 + random.nextInt(8), 2, TimeUnit.MINUTES);
        server.kill();
        load.join();
        assertThat(progressed).as("merges landed").isTrue();

        server.restart();
        checkAll();
      }
      collect(GcRequest.defaults().withRetain("0").withGrace("0"));
      checkAll();
      assertThat(freedFiles).hasPositiveValue();
    }
  }

  private void untilCutOff(Runnable step) {
    while (server.isAlive()) {
      try {
        step.run();
      } catch (MoraineException e) {
        assertThat(e.code())
            .as(e.getMessage())
            .isIn(
                "PAST_RETENTION",
                "MERGE_CONFLICT",
                "BUSY",
                MoraineException.UNREACHABLE,
                MoraineException.NO_ANSWER);
      } catch (RESTException
          | CommitStateUnknownException
          | NotFoundException
          | UncheckedIOException e) {
        // Without a grace period a write can lose its files. It must then fail, and leave no trace.
      }
    }
  }

  private void publish(Random random) {
    long id = ids.incrementAndGet();
    String branch = "b" + id;
    int age = Math.min(oldCommits.size(), 1 + random.nextInt(3));
    client.createBranch(
        branch, random.nextInt(3) == 0 ? oldCommits.get(oldCommits.size() - age) : "main");
    append(branch, id);
    oldCommits.add(client.merge(MergeRequest.of(branch, "main")).commit());
    published.add(id);
    merges.release();
    client.deleteRef(RefType.BRANCH, branch);
    switch (random.nextInt(4)) {
      case 0 -> client.jobs().startCompact(CompactRequest.of(NAME, "main"));
      case 1 ->
          client.jobs().startExpire(ExpireRequest.of(NAME, "main").withOlderThan("0").withKeep(1));
      default -> {}
    }
  }

  private void append(String branch, long id) {
    try (RESTCatalog catalog = connect(branch)) {
      Table table = catalog.loadTable(TableIdentifier.parse(NAME));
      DataWriter<Record> writer =
          Parquet.writeData(
                  table
                      .io()
                      .newOutputFile(
                          table.locationProvider().newDataLocation(id + " 100%.parquet")))
              .forTable(table)
              .createWriterFunc(GenericParquetWriter::create)
              .build();
      try (writer) {
        writer.write(GenericRecord.create(SCHEMA).copy("id", id));
      }
      table.newFastAppend().appendFile(writer.toDataFile()).commit();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void collect(GcRequest request) {
    Job job = client.jobs().await(client.jobs().startGc(request).id());
    assertThat(job.state()).as("%s", job.error()).isEqualTo(JobState.SUCCEEDED);
    freedFiles.addAndGet(job.result().gc().freed().files());
  }

  private void checkAll() throws IOException {
    assertThat(read("main")).doesNotHaveDuplicates().containsAll(published);
    for (String revision :
        Stream.concat(oldCommits.stream(), MoraineClient.all(client::refs).map(Ref::commit))
            .distinct()
            .toList()) {
      try {
        client.commit(revision);
      } catch (MoraineException e) {
        assertThat(e.code()).isEqualTo("PAST_RETENTION");
        assertThat(MoraineClient.all(client::refs).map(Ref::commit)).doesNotContain(revision);
        continue;
      }
      assertThat(read(revision)).doesNotHaveDuplicates();
    }
    assertThat(client.jobs().await(client.jobs().startVerify().id()).result().verify().problems())
        .isEmpty();
  }

  private List<Long> read(String revision) throws IOException {
    try (RESTCatalog catalog = connect(revision);
        CloseableIterable<Record> rows =
            IcebergGenerics.read(catalog.loadTable(TableIdentifier.parse(NAME))).build()) {
      List<Long> found = new ArrayList<>();
      rows.forEach(row -> found.add(row.get(0, Long.class)));
      return found;
    }
  }

  private RESTCatalog connect(String revision) {
    RESTCatalog catalog = new RESTCatalog();
    catalog.initialize(
        "lake",
        Map.of(
            "uri",
            server.icebergUrl().toString(),
            "warehouse",
            revision,
            "io-impl",
            LocalFileIO.class.getName(),
            "rest.client.max-retries",
            "1",
            "rest-metrics-reporting-enabled",
            "false"));
    return catalog;
  }
}
