package io.moraine.flink;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.Entry;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.RefType;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.util.FileUtils;
import org.apache.iceberg.rest.RESTCatalog;

/** Streams events to a branch, and publishes them batch by batch while the stream runs on. */
public final class FlinkBranchSink {
  private static final int BATCHES = 3;
  private static final int EVENTS_PER_BATCH = 200;

  private final URI url;
  private final MoraineClient moraine;
  private final String branch;

  FlinkBranchSink(URI url, String branch) {
    this.url = url;
    this.branch = branch;
    moraine = MoraineClient.builder(url).author("publisher").build();
  }

  /** Takes the server's URL. */
  public static void main(String[] args) throws Exception {
    if (args.length != 1) {
      System.err.println("usage: FlinkBranchSink URL");
      System.exit(2);
    }
    String branch = "flink/" + UUID.randomUUID().toString().substring(0, 6);
    new FlinkBranchSink(URI.create(args[0]), branch).run();
  }

  void run() throws Exception {
    createBranchAndTable();
    JobClient job = EventStream.start(EventStream.localFlink(), url, branch);
    try {
      for (int batch = 0; batch < BATCHES; batch++) {
        awaitMoreEvents(job);
        publish();
      }
    } catch (RuntimeException e) {
      if (!job.getJobExecutionResult().isDone()) {
        job.cancel().join();
      }
      throw e;
    }

    // A job that is to go on later would keep its savepoint and its branch.
    Path savepoints = Files.createTempDirectory("flink-savepoints");
    stop(job, savepoints);
    FileUtils.deleteDirectory(savepoints.toFile());
    moraine.deleteRef(RefType.BRANCH, branch, publish().source());
  }

  void createBranchAndTable() throws IOException {
    moraine.createBranch(branch, "main");
    try (var catalog = (RESTCatalog) EventStream.catalog(url, branch).loadCatalog()) {
      if (!catalog.namespaceExists(EventStream.TABLE.namespace())) {
        catalog.createNamespace(EventStream.TABLE.namespace());
      }
      if (!catalog.tableExists(EventStream.TABLE)) {
        catalog.createTable(EventStream.TABLE, EventStream.SCHEMA);
      }
    }
  }

  /**
   * Merges the checkpoints that main lacks, once they pass the checks of main's policy, if any. The
   * branch is left as it is, so the sink need not pause.
   */
  MergeResult publish() {
    long before = rows("main");
    MergeResult merge =
        moraine.merge(MergeRequest.of(branch, "main").withMessage("Publish events"));
    System.out.printf(
        "Merged %s: main went from %d to %d rows%n", branch, before, rows(merge.commit()));
    return merge;
  }

  void awaitMoreEvents(JobClient job) throws InterruptedException {
    long wanted = rows(branch) + EVENTS_PER_BATCH;
    CompletableFuture<?> end = job.getJobExecutionResult();
    while (rows(branch) < wanted) {
      if (end.isDone()) {
        end.join(); // Throws what the job failed with.
        throw new IllegalStateException("The job was stopped");
      }
      Thread.sleep(100);
    }
  }

  /** Commits what is under way, ends the job, and returns the savepoint to resume from. */
  static String stop(JobClient job, Path folder) {
    return job.stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
        .join();
  }

  private long rows(String revision) {
    return MoraineClient.all(page -> moraine.entries(revision, page))
        .filter(entry -> entry.name().equals(EventStream.TABLE.toString()))
        .map(Entry::rows)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(0L);
  }
}
