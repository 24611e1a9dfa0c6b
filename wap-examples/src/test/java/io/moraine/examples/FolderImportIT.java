package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.delta.sql.DeltaSparkSessionExtension;
import io.moraine.client.api.RowPreviewRequest;
import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.PackagedProgram;
import io.moraine.testkit.S3Server;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.delta.catalog.DeltaCatalog;

/** Spark reads the same rows from a Parquet folder or a Delta table, and from its import. */
class FolderImportIT {
  private static final String ROWS =
      """
      SELECT id, tinyint(id) AS small, cast(id * 1.25 AS decimal(9, 2)) AS amount,
        if(id = 2, double('NaN'), id / 4) AS ratio, repeat('é', int(id) * 9) AS text,
        timestamp'2026-03-01 10:00:00.123456' + make_interval(0, 0, 0, int(id)) AS at,
        timestamp_ntz'1999-12-31 23:59:59' AS local,
        if(id = 3, null, named_struct('n', id, 'inner', named_struct('ok', id = 1))) AS nested,
        element_at(array('a/b=c: 100%', 'Zoe #1?', null), int(id % 3) + 1) AS city,
        date'2026-03-01' + int(id % 2) AS day
      FROM range(0, 8, 1, 1)
      """;

  private static final List<String> FILTERS =
      List.of(
          "true",
          "city = 'a/b=c: 100%' AND at > timestamp'2026-03-02 00:00:00' OR amount > 7",
          "day = date'2026-03-01' AND text >= repeat('é', 18) AND nested.n < 7");

  @LakeTest(on = Storage.DISK)
  void aHiveFolder(Lake lake) throws IOException {
    Spark spark = lake.spark("main");
    SparkSession session = spark.session();
    Path folder = folderOf(lake);
    Dataset<Row> rows =
        session.sql(ROWS).selectExpr("*", "array(id, null) AS list", "map(text, nested) AS map");
    rows.where("id < 4").write().partitionBy("city", "day").parquet(folder.toString());
    // Hive's forms of lists, maps and decimals, and a column that the earlier files lack.
    session.conf().set("spark.sql.parquet.writeLegacyFormat", "true");
    rows.where("id >= 4")
        .selectExpr("*", "binary(text) AS late")
        .write()
        .mode("append")
        .partitionBy("city", "day")
        .parquet(folder.toString());

    moraine(lake, "parquet", folder.toString(), "t");

    Dataset<Row> before = session.read().option("mergeSchema", true).parquet(folder.toString());
    assertSameRows(before, spark, "t", FILTERS, 8);
  }

  @LakeTest(on = Storage.S3)
  void aDeltaTableAndAHiveFolderInS3(Lake lake) throws IOException {
    Spark spark = lake.spark("main");
    Path folder = folderOf(lake);
    Path hive = folder.resolve("hive");
    spark.session().sql(ROWS).write().partitionBy("city").parquet(hive.toString());
    String table = "delta.`%s`".formatted(folder.resolve("delta"));
    SparkSession delta = deltaSession();
    delta.sql(
        """
        CREATE TABLE %s USING delta PARTITIONED BY (city) TBLPROPERTIES (
          'delta.columnMapping.mode' = 'name', 'delta.enableDeletionVectors' = 'true',
          'delta.checkpointInterval' = '1', 'delta.checkpointPolicy' = 'v2')
        AS SELECT * FROM (%s)
        """
            .formatted(table, ROWS));
    delta.sql("DELETE FROM %s WHERE id = 4".formatted(table));
    S3Server s3 = lake.s3().orElseThrow();
    String bucket = s3.location("warehouse/" + lake.namespace());
    upload(folder, s3, bucket);

    moraine(lake, "parquet", bucket + "/hive", "h");
    moraine(lake, "delta", bucket + "/delta/", "d");

    assertSameRows(delta.table(table), spark, "d", FILTERS.subList(0, 2), 7);
    assertThat(
            spark.rows(
                "SELECT content, record_count FROM %s.delete_files".formatted(spark.name("d"))))
        .containsExactly("1 1");
    assertThat(
            lake.client().rows(RowPreviewRequest.of("main", lake.namespace() + ".d"), 100).rows())
        .hasSize(7);
    assertSameRows(
        spark.session().read().parquet(hive.toString()), spark, "h", FILTERS.subList(0, 1), 8);
  }

  private static SparkSession deltaSession() {
    SparkSession session =
        SparkSession.builder()
            .sparkContext(Spark.shared().sparkContext())
            .withExtensions(new DeltaSparkSessionExtension())
            .config("spark.sql.catalog.spark_catalog", DeltaCatalog.class.getName())
            .config("spark.databricks.delta.snapshotPartitions", "1")
            .config("spark.databricks.delta.stats.collect", "false")
            .create();
    SparkSession.setActiveSession(session);
    return session;
  }

  private static void assertSameRows(
      Dataset<Row> before, Spark spark, String table, List<String> filters, int count) {
    String[] columns =
        Stream.of(before.columns()).map(name -> "string(`" + name + "`)").toArray(String[]::new);
    assertThat(spark.session().table(table).columns()).containsExactlyInAnyOrder(before.columns());
    for (String filter : filters) {
      SparkSession.setActiveSession(before.sparkSession());
      List<String> expected = Spark.rows(before.where(filter).selectExpr(columns));
      assertThat(expected).as(filter).hasSizeBetween(filter.equals("true") ? count : 1, count);
      assertThat(Spark.rows(spark.session().table(table).where(filter).selectExpr(columns)))
          .as(filter)
          .containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  /** The server may read in its warehouse, beside the catalog's own folder. */
  private static Path folderOf(Lake lake) {
    return lake.server().data().resolve("warehouse/" + lake.namespace());
  }

  private static void upload(Path folder, S3Server s3, String location) throws IOException {
    try (var io = new S3FileIO();
        Stream<Path> paths = Files.walk(folder)) {
      io.initialize(s3.fileIoProperties());
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        try (OutputStream out =
            io.newOutputFile(location + "/" + folder.relativize(file)).createOrOverwrite()) {
          Files.copy(file, out);
        }
      }
    }
  }

  private static void moraine(Lake lake, String format, String folder, String table) {
    List<String> command = PackagedProgram.CLI.command();
    command.addAll(List.of("import", format, folder, "--table", lake.namespace() + "." + table));
    lake.credentials().forEach((key, value) -> command.addAll(List.of("--io", key + "=" + value)));
    Exit exit =
        ChildProcess.run(
            command, Map.of("MORAINE_URL", lake.server().url().toString(), "MORAINE_REF", "main"));
    assertThat(exit.code()).as(exit.output()).isZero();
  }
}
