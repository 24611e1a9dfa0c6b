package io.moraine.server.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.server.http.Rest;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The figure in {@code docs/scan-planning.md}. It runs only when it is named. */
class ScanPlanningBenchmark {
  private static final int MANIFESTS = 20;
  private static final int FILES_PER_MANIFEST = 50_000;
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
  private static final TableIdentifier NAME = TableIdentifier.of("db", "t");

  @Test
  void aMillionFilesOnASmallHeap(@TempDir Path data) throws IOException {
    try (MoraineServer server = MoraineServer.builder(data).jvmOptions("-Xmx256m").start();
        RESTCatalog catalog = ScanPlanningIT.catalog(Rest.onNewBranch(server, "large"), "server")) {
      Table table = catalog.createTable(NAME, SCHEMA);
      for (int manifest = 0; manifest < MANIFESTS; manifest++) {
        AppendFiles append = table.newFastAppend();
        for (long file = 0; file < FILES_PER_MANIFEST; file++) {
          Map<Integer, ByteBuffer> bound =
              Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), file));
          append.appendFile(
              DataFiles.builder(table.spec())
                  .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
                  .withFileSizeInBytes(1)
                  .withMetrics(
                      new Metrics(1L, null, Map.of(1, 1L), Map.of(1, 0L), null, bound, bound))
                  .build());
        }
        append.commit();
      }

      long start = System.nanoTime();
      try (var tasks = catalog.loadTable(NAME).newScan().planFiles()) {
        assertThat(StreamSupport.stream(tasks.spliterator(), false).count())
            .isEqualTo(MANIFESTS * FILES_PER_MANIFEST);
      }
      System.out.printf("Planned in %.1f s%n", (System.nanoTime() - start) / 1e9);
    }
  }
}
