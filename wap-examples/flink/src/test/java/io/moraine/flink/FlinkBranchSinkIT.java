package io.moraine.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.Commit;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.MergedEntry;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Ref;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.StreamSupport;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.JobClient;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 3, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FlinkBranchSinkIT {
  @TempDir private static Path folder;
  @AutoClose private static MoraineServer server;
  private static MoraineClient client;

  @BeforeAll
  static void startServer() {
    server = MoraineServer.start(folder.resolve("moraine"));
    client = server.client();
  }

  @Test
  void everyEventReachesMainOnceAcrossMergesAnotherWriterAndARestart() throws Exception {
    String branch = "flink/restarted";
    var sink = new FlinkBranchSink(server.url(), branch);
    sink.createBranchAndTable();
    JobClient job = EventStream.start(EventStream.localFlink(), server.url(), branch);
    sink.awaitMoreEvents(job);
    assertThat(client.entries("main", PageRequest.first(10)).items()).isEmpty();

    MergeResult first = sink.publish();
    sink.awaitMoreEvents(job);
    String savepoint = FlinkBranchSink.stop(job, folder.resolve("savepoints"));
    assertThat(positions("main", branch))
        .isEqualTo(unbroken(positions(first.source(), branch).size()))
        .hasSizeGreaterThanOrEqualTo(200)
        .hasSizeLessThan(positions(branch, branch).size());

    // The example as users run it. As it writes the same table, the next merge is a replay.
    new FlinkBranchSink(server.url(), "flink/other").run();
    List<Long> others = positions("main", "flink/other");
    assertThat(others).hasSizeGreaterThanOrEqualTo(600).isEqualTo(unbroken(others.size()));
    assertThat(MoraineClient.all(client::refs).map(Ref::name)).containsExactly(branch, "main");

    Configuration resumed =
        EventStream.localFlink().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
    job = EventStream.start(resumed, server.url(), branch);
    sink.awaitMoreEvents(job);
    assertThat(sink.publish().entries())
        .extracting(MergedEntry::action)
        .containsExactly("replayed");
    sink.awaitMoreEvents(job);
    FlinkBranchSink.stop(job, folder.resolve("savepoints"));
    sink.publish();

    assertThat(positions("main", branch))
        .hasSizeGreaterThanOrEqualTo(800)
        .isEqualTo(unbroken(positions(branch, branch).size()));
    assertThat(positions("main", "flink/other")).isEqualTo(others);
    assertThat(client.commit(branch).author()).isEqualTo("event-stream");
    assertThat(checkpoints(branch))
        .hasSizeGreaterThanOrEqualTo(4)
        .isSorted()
        .doesNotHaveDuplicates();
    for (Commit commit = client.commit("main");
        !commit.parents().isEmpty();
        commit = client.commit(commit.parents().get(0))) {
      assertThat(commit.parents()).as("main moves by merges alone").hasSize(2);
      assertThat(commit.author()).isEqualTo("publisher");
    }
  }

  private static List<Long> unbroken(int count) {
    return LongStream.range(0, count).boxed().toList();
  }

  private static List<Long> positions(String revision, String source) throws IOException {
    try (RESTCatalog catalog = catalog(revision);
        CloseableIterable<Record> rows =
            IcebergGenerics.read(catalog.loadTable(EventStream.TABLE))
                .where(Expressions.equal("source", source))
                .build()) {
      return StreamSupport.stream(rows.spliterator(), false)
          .map(row -> (Long) row.getField("position"))
          .sorted()
          .toList();
    }
  }

  private static List<Long> checkpoints(String revision) throws IOException {
    try (RESTCatalog catalog = catalog(revision)) {
      return StreamSupport.stream(
              catalog.loadTable(EventStream.TABLE).snapshots().spliterator(), false)
          .map(
              snapshot -> Long.valueOf(snapshot.summary().get("flink.max-committed-checkpoint-id")))
          .toList();
    }
  }

  private static RESTCatalog catalog(String revision) {
    return (RESTCatalog) EventStream.catalog(server.url(), revision).loadCatalog();
  }
}
