package io.moraine.bench.feature;

import io.moraine.bench.Catalogs;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.StreamSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** Times the server's plan of a scan of a million files, as Iceberg's Java client fetches it. */
public final class PlanBenchmark {
  /** The files of the plan would not fit into it together. */
  public static final String HEAP = "-Xmx256m";

  private static final int MANIFESTS = 20;
  private static final int FILES_PER_MANIFEST = 50_000;
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
  private static final TableIdentifier NAME = TableIdentifier.of("db", "t");

  private PlanBenchmark() {}

  public static void measure(URI url) throws IOException {
    try (RESTCatalog catalog =
        Catalogs.connect(Map.of("uri", url + "/iceberg", "scan-planning-mode", "server"))) {
      catalog.createNamespace(NAME.namespace());
      Table table = catalog.createTable(NAME, SCHEMA);
      for (int manifest = 0; manifest < MANIFESTS; manifest++) {
        appendManifest(table);
      }

      long start = System.nanoTime();
      try (CloseableIterable<FileScanTask> tasks = catalog.loadTable(NAME).newScan().planFiles()) {
        long count = StreamSupport.stream(tasks.spliterator(), false).count();
        if (count != MANIFESTS * FILES_PER_MANIFEST) {
          throw new IllegalStateException("The plan has " + count + " files");
        }
        System.out.printf(
            Locale.ROOT, "Planned %,d files in %.1f s%n", count, (System.nanoTime() - start) / 1e9);
      }
    }
  }

  private static void appendManifest(Table table) {
    AppendFiles append = table.newFastAppend();
    for (long file = 0; file < FILES_PER_MANIFEST; file++) {
      Map<Integer, ByteBuffer> bound =
          Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), file));
      append.appendFile(
          DataFiles.builder(table.spec())
              .withPath(table.location() + "/data/" + UUID.randomUUID() + ".parquet")
              .withFileSizeInBytes(1)
              .withMetrics(new Metrics(1L, null, Map.of(1, 1L), Map.of(1, 0L), null, bound, bound))
              .build());
    }
    append.commit();
  }
}
