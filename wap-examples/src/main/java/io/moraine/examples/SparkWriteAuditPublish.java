package io.moraine.examples;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.RefType;
import java.net.URI;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.spark.sql.SparkSession;

/** Loads a day's orders on a branch, audits them, and publishes two tables in one merge. */
public final class SparkWriteAuditPublish {
  private static final String AUTHOR = "daily-load";
  private static final int EXIT_AUDIT_FAILED = 4;

  // Each query finds the rows that break its rule.
  private static final Map<String, String> CHECKS =
      Map.of(
          "order ids are unique",
          "SELECT id FROM orders GROUP BY id HAVING count(*) > 1",
          "amounts are positive",
          "SELECT id FROM orders WHERE cents <= 0",
          "revenue matches the orders",
          "SELECT day, sum(cents) FROM orders GROUP BY day EXCEPT SELECT day, cents FROM revenue");

  private final SparkSession spark;
  private final URI url;
  private final String namespace;
  private final MoraineClient moraine;

  SparkWriteAuditPublish(SparkSession spark, URI url, String namespace) {
    this.spark = spark;
    this.url = url;
    this.namespace = namespace;
    moraine = MoraineClient.builder(url).author(AUTHOR).build();
  }

  /** Takes the server's URL, and optionally {@code --duplicate} to deliver one order twice. */
  public static void main(String[] args) {
    boolean duplicate = args.length == 2 && args[1].equals("--duplicate");
    if (args.length != 1 && !duplicate) {
      System.err.println("usage: SparkWriteAuditPublish URL [--duplicate]");
      System.exit(2);
    }
    SparkSession spark = SparkSessions.local().getOrCreate();
    LocalDate day = LocalDate.now(ZoneOffset.UTC);
    List<String> failed;
    try {
      var job = new SparkWriteAuditPublish(spark, URI.create(args[0]), "spark_shop");
      failed = job.run(day, duplicate ? withDuplicate(delivery(day)) : delivery(day));
    } finally {
      spark.stop();
    }
    System.exit(failed.isEmpty() ? 0 : EXIT_AUDIT_FAILED);
  }

  /** Stands in for a source system: a query for 100 orders. */
  static String delivery(LocalDate day) {
    return "SELECT %d + id AS id, DATE '%s' AS day, 100 * id AS cents FROM range(1, 101)"
        .formatted(day.toEpochDay() * 1000, day);
  }

  static String withDuplicate(String delivery) {
    return "(%s) UNION ALL (%s LIMIT 1)".formatted(delivery, delivery);
  }

  /** Publishes a delivery, or returns the checks that it failed and leaves its branch behind. */
  List<String> run(LocalDate day, String delivery) {
    String branch = "etl/%s-%s".formatted(day, UUID.randomUUID().toString().substring(0, 6));
    moraine.createBranch(branch, "main");
    write(sessionAt(branch), day, delivery);
    System.out.println("Wrote orders and revenue on " + branch);

    // The audit reads a commit, not the branch, so what it passes is exactly what is published.
    String audited = moraine.commit(branch).id();
    List<String> failed = audit(sessionAt(audited));
    if (!failed.isEmpty()) {
      System.out.printf(
          "Audit failed: %s. main is untouched; inspect %s%n", String.join(", ", failed), branch);
      return failed;
    }

    MergeResult merge =
        moraine.merge(
            MergeRequest.of(branch, "main")
                .withExpectedSource(audited)
                .withMessage("Publish the orders of " + day));
    moraine.deleteRef(RefType.BRANCH, branch, audited);
    System.out.println("Published orders and revenue as " + merge.commit());
    return List.of();
  }

  // Nothing in this SQL knows of branches. Replacing the day makes the job safe to repeat.
  private void write(SparkSession session, LocalDate day, String delivery) {
    session.sql("CREATE NAMESPACE IF NOT EXISTS " + namespace);
    session.sql("USE " + namespace);
    session.sql(
        """
        CREATE TABLE IF NOT EXISTS orders (id BIGINT, day DATE, cents BIGINT)
        USING iceberg PARTITIONED BY (day)
        """);
    session.sql("CREATE TABLE IF NOT EXISTS revenue (day DATE, cents BIGINT) USING iceberg");
    session.sql("DELETE FROM orders WHERE day = DATE '%s'".formatted(day));
    session.sql("INSERT INTO orders " + delivery);
    session.sql(
        """
        MERGE INTO revenue
        USING (SELECT day, sum(cents) AS cents FROM orders WHERE day = DATE '%s' GROUP BY day) fresh
        ON revenue.day = fresh.day
        WHEN MATCHED THEN UPDATE SET *
        WHEN NOT MATCHED THEN INSERT *
        """
            .formatted(day));
  }

  private List<String> audit(SparkSession session) {
    session.sql("USE " + namespace);
    return CHECKS.entrySet().stream()
        .filter(check -> !session.sql(check.getValue()).isEmpty())
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  private SparkSession sessionAt(String revision) {
    return SparkSessions.at(spark, url, revision, AUTHOR);
  }
}
