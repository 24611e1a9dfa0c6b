package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.ExpireRequest;
import io.moraine.client.api.GcRequest;
import io.moraine.client.api.GcResult;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.S3Server;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.sync.RequestBody;

/** Garbage collection of what Spark and PyIceberg wrote. It takes a server of its own. */
class EngineGcIT {
  private static final int MORE_THAN_A_PAGE = 1010;

  @LakeTest
  void enginesReadWhatIsKept(Lake shared, @TempDir Path data) throws IOException {
    MoraineServer.Builder builder = MoraineServer.builder(data.resolve("a 100% folder"));
    shared.s3().ifPresent(s3 -> builder.warehouse(s3, "gc 100%"));
    try (MoraineServer server = builder.start();
        Lake lake = new Lake(new Deployment(server, shared.s3()))) {
      Spark spark = lake.spark("main");
      spark.sql(
          "CREATE TABLE t (id INT, region STRING) PARTITIONED BY (region) TBLPROPERTIES"
              + " ('write.delete.mode' = 'merge-on-read')",
          "INSERT INTO t VALUES (1, 'a b'), (2, 'a b'), (3, '50%/x?#'), (4, 'old')",
          "DELETE FROM t WHERE id = 2",
          "DELETE FROM t WHERE region = 'old'",
          "CALL system.compute_table_stats('%s')".formatted(spark.name("t")),
          "CREATE TABLE gone AS SELECT 1 AS id",
          "DROP TABLE gone");
      lake.pyIceberg()
          .script(
              "main",
              "load('t').append(pa.table({'id': pa.array([5], pa.int32()), 'region': ['50% b']}))");
      lake.client()
          .jobs()
          .await(
              lake.client()
                  .jobs()
                  .startExpire(
                      ExpireRequest.of(lake.namespace() + ".t", "main")
                          .withOlderThan("0")
                          .withKeep(2))
                  .id());
      String live =
          spark.value("SELECT min(file_path) FROM %s.data_files".formatted(spark.name("t")));
      shared.s3().ifPresent(s3 -> putStrays(s3, live));
      GcResult result = collect(lake);

      assertThat(result.freed().files())
          .isGreaterThan(shared.s3().isPresent() ? MORE_THAN_A_PAGE : 10);
      assertThat(spark.rows("SELECT * FROM t ORDER BY id"))
          .containsExactly("1 a b", "3 50%/x?#", "5 50% b");
      assertThat(lake.pyIceberg().script("main", "show(load('t').scan(selected_fields=('id',)))"))
          .containsExactlyInAnyOrder("1", "3", "5");
      assertThat(
              lake.client()
                  .jobs()
                  .await(lake.client().jobs().startVerify().id())
                  .result()
                  .verify()
                  .problems())
          .isEmpty();
      assertThat(collect(lake).freed().files()).isZero();
    }
  }

  /** Iceberg's own client, told to delete the last of them, would delete the live file. */
  private static void putStrays(S3Server s3, String live) {
    try (S3FileIO io = new S3FileIO()) {
      io.initialize(s3.fileIoProperties());
      String key = live.substring(s3.location("").length());
      Stream.concat(
              IntStream.range(0, MORE_THAN_A_PAGE).mapToObj(i -> key + i), Stream.of(key + "#old"))
          .parallel()
          .forEach(
              stray ->
                  io.client()
                      .putObject(
                          request -> request.bucket(S3Server.BUCKET).key(stray),
                          RequestBody.fromString("x")));
    }
  }

  private static GcResult collect(Lake lake) {
    var job =
        lake.client()
            .jobs()
            .await(
                lake.client()
                    .jobs()
                    .startGc(GcRequest.defaults().withRetain("0").withGrace("0"))
                    .id());
    assertThat(job.error()).isNull();
    return job.result().gc();
  }
}
