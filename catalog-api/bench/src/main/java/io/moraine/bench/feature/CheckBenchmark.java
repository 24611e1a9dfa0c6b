package io.moraine.bench.feature;

import static java.util.Objects.requireNonNullElse;
import static org.apache.iceberg.types.Types.NestedField.optional;

import io.moraine.bench.Catalogs;
import io.moraine.bench.Timings;
import io.moraine.client.MoraineClient;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.CheckStatus;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.RefType;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/**
 * Times the merge of a small append into a large table, on branches that differ only in their
 * checks. It wants a local warehouse, and a catalog without a policy.
 */
public final class CheckBenchmark {
  private static final int FILES = 100;
  private static final int ROWS_PER_FILE = 100_000;
  private static final int APPENDED_ROWS = 1000;
  private static final int WARM_UP_MERGES = 5;
  private static final int MERGES = 15;
  private static final int SCATTERED_MERGES = 3;
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()),
          optional(2, "amount", Types.DecimalType.of(9, 2)),
          optional(3, "status", Types.StringType.get()));
  private static final String POLICY =
      """
      branches:
        %1$s-rows:
          direct-writes: false
          checks:
            - {name: filled, table: %1$s.orders, not-null: [id, amount]}
            - {name: amounts, table: %1$s.orders, range: {column: amount, min: 0, max: 1000}}
        %1$s-keys:
          direct-writes: false
          checks:
            - {name: ids, table: %1$s.orders, unique: [id]}
      """;

  private final URI url;
  private final MoraineClient client;
  private final String name = "bench" + UUID.randomUUID().toString().substring(0, 8);
  private final TableIdentifier orders = TableIdentifier.of(name, "orders");
  private final Random random = new Random(1);
  private long nextId;

  private CheckBenchmark(URI url) {
    this.url = url;
    client = MoraineClient.of(url);
  }

  public static void measure(URI url) throws IOException {
    var benchmark = new CheckBenchmark(url);
    benchmark.client.createBranch(benchmark.name, benchmark.client.info().defaultBranch());
    try (RESTCatalog catalog = Catalogs.connect(benchmark.url, benchmark.name)) {
      catalog.createNamespace(benchmark.orders.namespace());
      benchmark.run(catalog.createTable(benchmark.orders, SCHEMA));
    }
  }

  private void run(Table table) throws IOException {
    for (int file = 0; file < FILES; file++) {
      table.newAppend().appendFile(write(table, nextIds(ROWS_PER_FILE))).commit();
    }
    Stream.of("-plain", "-rows", "-keys").forEach(kind -> client.createBranch(name + kind, name));
    client.policies().apply(PolicyRequest.of(POLICY.formatted(name)));

    compare("The first merge, with no earlier pass", table, 1);
    compare("Warming up", table, WARM_UP_MERGES);
    compare("Later merges", table, MERGES);

    // The table's ids are even, and each of its files spans ten of these odd ones.
    var scattered = new Timings();
    long step = 2L * FILES * ROWS_PER_FILE / APPENDED_ROWS;
    for (int merge = 0; merge < SCATTERED_MERGES; merge++) {
      long first = 2L * merge + 1;
      LongStream ids = LongStream.range(0, APPENDED_ROWS).map(row -> first + row * step);
      merge(write(table, ids), "-keys", 1, scattered);
    }
    System.out.println("Unique, with new ids inside the bounds of every file: " + scattered);
  }

  /** The branches take turns, so that a busy moment slows all of them. */
  private void compare(String title, Table table, int merges) throws IOException {
    var plain = new Timings();
    var rows = new Timings();
    var keys = new Timings();
    for (int merge = 0; merge < merges; merge++) {
      DataFile file = write(table, nextIds(APPENDED_ROWS));
      merge(file, "-plain", 0, plain);
      merge(file, "-rows", 2, rows);
      merge(file, "-keys", 1, keys);
    }
    System.out.printf(
        Locale.ROOT,
        """
        %s
          no checks:          %s
          not-null and range: %s, adding %.0f ms
          unique:             %s, adding %.0f ms
        """,
        title,
        plain,
        rows,
        rows.medianMillis() - plain.medianMillis(),
        keys,
        keys.medianMillis() - plain.medianMillis());
  }

  private void merge(DataFile file, String kind, int checks, Timings timings) throws IOException {
    String source = name + "-source";
    client.createBranch(source, name + kind);
    try (RESTCatalog catalog = Catalogs.connect(url, source)) {
      catalog.loadTable(orders).newAppend().appendFile(file).commit();
    }
    MergeResult result = timings.time(() -> client.merge(MergeRequest.of(source, name + kind)));
    List<CheckResult> ran = requireNonNullElse(result.checks(), List.of());
    if (ran.stream().filter(check -> check.status() == CheckStatus.PASSED).count() != checks) {
      throw new IllegalStateException("Not all checks ran: " + result);
    }
    client.deleteRef(RefType.BRANCH, source);
  }

  private LongStream nextIds(int rows) {
    nextId += rows;
    return LongStream.range(nextId - rows, nextId).map(id -> 2 * id);
  }

  private DataFile write(Table table, LongStream ids) throws IOException {
    String location = table.locationProvider().newDataLocation(UUID.randomUUID() + ".parquet");
    DataWriter<Record> writer =
        Parquet.writeData(table.io().newOutputFile(location))
            .forTable(table)
            .createWriterFunc(GenericParquetWriter::create)
            .build();
    Record row = GenericRecord.create(SCHEMA);
    try (writer) {
      ids.forEach(
          id -> {
            row.set(0, id);
            row.set(1, BigDecimal.valueOf(random.nextInt(100_000), 2));
            row.set(2, random.nextBoolean() ? "open" : "paid");
            writer.write(row);
          });
    }
    return writer.toDataFile();
  }
}
