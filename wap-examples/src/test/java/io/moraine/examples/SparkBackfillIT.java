package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.MergeResult;
import io.moraine.client.api.MergedEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.junit.jupiter.api.io.TempDir;

class SparkBackfillIT {
  private static final String PAST_DAYS =
      """
      SELECT day, count(*), sum(cents) FROM `payments@%s`
      WHERE day < '2026-03-04' GROUP BY day ORDER BY day
      """;

  @LakeTest(on = Storage.DISK)
  void allDaysChangeAtOnceAndTheStreamLosesNothing(Lake lake, @TempDir Path folder)
      throws IOException, StreamingQueryException, TimeoutException {
    MergeResult merge =
        new SparkBackfill(Spark.shared(), lake.server().url(), lake.namespace()).run(folder);
    Spark spark = lake.spark("main");

    assertThat(merge.entries()).extracting(MergedEntry::action).containsExactly("replayed");
    assertThat(spark.rows(PAST_DAYS.formatted(merge.target())))
        .containsExactly("2026-03-02 100 500", "2026-03-03 100 500");
    assertThat(spark.rows(PAST_DAYS.formatted(merge.commit())))
        .containsExactly("2026-03-01 100 50000", "2026-03-02 100 50000", "2026-03-03 100 50000")
        .isEqualTo(spark.rows(PAST_DAYS.formatted("main")));

    List<String> atTheMerge = streamed(spark, merge.commit());
    assertThat(atTheMerge)
        .isEqualTo(streamed(spark, merge.target()))
        .hasSizeGreaterThan(streamed(spark, merge.source()).size());
    int delivered = folder.resolve("inbox").toFile().list().length;
    assertThat(streamed(spark, "main"))
        .hasSizeGreaterThan(atTheMerge.size())
        .isEqualTo(IntStream.range(0, delivered).mapToObj(String::valueOf).toList());
    assertThat(lake.client().commit(merge.commit()).author()).isEqualTo("backfill");
    assertThat(lake.client().commit("main").author()).isEqualTo("payment-stream");
  }

  private static List<String> streamed(Spark spark, String revision) {
    return spark.rows(
        "SELECT id FROM `payments@%s` WHERE day = '2026-03-04' ORDER BY id".formatted(revision));
  }
}
