package io.moraine.examples;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.RefType;
import io.moraine.client.api.ReplacedRows;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;

/** Rewrites past days of a table on a branch, and merges them while a stream appends to main. */
public final class SparkBackfill {
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 3, 1);
  private static final LocalDate LIVE_DAY = LocalDate.of(2026, 3, 4);
  private static final int ROWS_PER_DAY = 100;

  private final SparkSession spark;
  private final URI url;
  private final String namespace;
  private final String table;
  private final MoraineClient moraine;

  SparkBackfill(SparkSession spark, URI url, String namespace) {
    this.spark = spark;
    this.url = url;
    this.namespace = namespace;
    table = namespace + ".payments";
    moraine = MoraineClient.builder(url).author("backfill").build();
  }

  /** Takes the server's URL. */
  public static void main(String[] args)
      throws IOException, StreamingQueryException, TimeoutException {
    if (args.length != 1) {
      System.err.println("usage: SparkBackfill URL");
      System.exit(2);
    }
    SparkSession spark = SparkSessions.local().getOrCreate();
    Path folder = Files.createTempDirectory("spark-backfill");
    try {
      new SparkBackfill(spark, URI.create(args[0]), "spark_backfill").run(folder);
    } finally {
      spark.stop();
      FileUtils.deleteDirectory(folder.toFile());
    }
  }

  MergeResult run(Path folder) throws IOException, StreamingQueryException, TimeoutException {
    SparkSession main = SparkSessions.at(spark, url, "main", "payment-stream");
    writeFlawedHistory(main);
    Path inbox = Files.createDirectory(folder.resolve("inbox"));
    StreamingQuery stream = startStream(main, inbox, folder.resolve("checkpoint"));
    try (var unused = new PaymentFeed(inbox, LIVE_DAY)) {
      awaitCommit(stream);
      String branch = "backfill/" + UUID.randomUUID().toString().substring(0, 6);
      moraine.createBranch(branch, "main");
      backfill(SparkSessions.at(spark, url, branch, "backfill"));
      awaitCommit(stream);
      show(main, "main, while the backfill is on " + branch);

      MergeResult merge = publish(branch);
      awaitCommit(stream);
      show(main, "main, after the merge " + merge.commit());
      return merge;
    } finally {
      stream.processAllAvailable();
      stream.stop();
    }
  }

  // One commit a day on the branch. Readers of main get all the days at once, or none.
  private void backfill(SparkSession branch) {
    FIRST_DAY.datesUntil(LIVE_DAY).forEach(day -> replaceDay(branch, day, 100));
  }

  private MergeResult publish(String branch) {
    // Iceberg records the overwrite of an empty day as an append. With the days named here, a late
    // row that reached one of them on main is a conflict, and cannot end up there twice.
    var days = new ReplacedRows(table, "day >= '%s' AND day < '%s'".formatted(FIRST_DAY, LIVE_DAY));
    MergeResult merge =
        moraine.merge(
            MergeRequest.of(branch, "main").withReplaced(days).withMessage("Backfill " + table));
    moraine.deleteRef(RefType.BRANCH, branch, merge.source());
    return merge;
  }

  /** The first day is missing, and the others have whole dollars where cents belong. */
  private void writeFlawedHistory(SparkSession main) {
    main.sql("CREATE NAMESPACE IF NOT EXISTS " + namespace);
    main.sql(
        """
        CREATE TABLE IF NOT EXISTS %s (day DATE, id BIGINT, cents BIGINT)
        USING iceberg PARTITIONED BY (day)
        """
            .formatted(table));
    main.sql("DELETE FROM " + table); // What an earlier run left.
    FIRST_DAY.plusDays(1).datesUntil(LIVE_DAY).forEach(day -> replaceDay(main, day, 1));
  }

  private void replaceDay(SparkSession session, LocalDate day, int unitsPerDollar) {
    session.sql(
        """
        INSERT INTO %s REPLACE WHERE day = DATE '%s'
        SELECT DATE '%2$s', id, 5 * %d FROM range(%d)
        """
            .formatted(table, day, unitsPerDollar, ROWS_PER_DAY));
  }

  private StreamingQuery startStream(SparkSession main, Path inbox, Path checkpoint)
      throws TimeoutException {
    return main.readStream()
        .schema("day DATE, id BIGINT, cents BIGINT")
        .csv(inbox.toString())
        .writeStream()
        .format("iceberg")
        .option("checkpointLocation", checkpoint.toString())
        .trigger(Trigger.ProcessingTime("1 second"))
        .toTable("lake." + table);
  }

  /** Waits until the stream has moved main, or throws what it failed with. */
  private void awaitCommit(StreamingQuery stream) throws StreamingQueryException {
    String seen = lastCommit();
    while (lastCommit().equals(seen)) {
      if (stream.awaitTermination(50)) {
        throw new IllegalStateException("The stream was stopped");
      }
    }
  }

  private String lastCommit() {
    return moraine.tableLog("main", table, PageRequest.first(1)).items().get(0).id();
  }

  private void show(SparkSession session, String title) {
    System.out.println(title);
    session
        .sql(
            "SELECT day, count(*) AS rows, sum(cents) AS cents FROM %s GROUP BY day ORDER BY day"
                .formatted(table))
        .show();
  }
}
