package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.MoraineException;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Conflict;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.Side;
import java.util.List;
import java.util.Map;

/** What Spark writes on a branch stays there until one merge publishes all of it. */
class SparkPublishIT {
  @LakeTest
  void oneMergePublishesEveryTableInFormatV2(Lake lake) {
    writeAuditPublish(lake, 2, "PARQUET");
  }

  @LakeTest
  void oneMergePublishesEveryTableInFormatV3(Lake lake) {
    writeAuditPublish(lake, 3, "PUFFIN");
  }

  private static void writeAuditPublish(Lake lake, int formatVersion, String deleteFormat) {
    Spark main = lake.spark("main");
    main.sql(
        """
        CREATE TABLE orders (id INT, region STRING, cents INT) PARTITIONED BY (region)
        TBLPROPERTIES ('format-version' = '%d',
          'write.delete.mode' = 'merge-on-read', 'write.merge.mode' = 'merge-on-read')
        """
            .formatted(formatVersion),
        "INSERT INTO orders VALUES (1, 'north', 100), (2, 'north', 200), (3, 'south east', 300)");
    String before = lake.head("main");

    String branch = lake.branch("etl");
    Spark etl = lake.spark(branch);
    etl.sql(
        "INSERT INTO orders VALUES (4, 'south east', 400)",
        """
        MERGE INTO orders
        USING (VALUES (3, 'south east', 333), (5, 'west', 500) AS t(id, region, cents)) new
        ON orders.id = new.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
        """,
        "DELETE FROM orders WHERE id = 1",
        """
        CREATE TABLE revenue TBLPROPERTIES ('format-version' = '%d')
        AS SELECT region, sum(cents) AS cents FROM orders GROUP BY region
        """
            .formatted(formatVersion));

    assertThat(etl.tables()).containsExactlyInAnyOrder("orders", "revenue");
    assertThat(lake.head("main")).isEqualTo(before);
    assertThat(main.tables()).containsExactly("orders");
    assertThat(main.rows("SELECT id, cents FROM orders"))
        .containsExactlyInAnyOrder("1 100", "2 200", "3 300");

    lake.publish(branch);

    assertThat(lake.client().commit("main").parents()).containsExactly(before, lake.head(branch));
    assertThat(main.rows("SELECT id, cents FROM orders"))
        .containsExactlyInAnyOrder("2 200", "3 333", "4 400", "5 500");
    assertThat(main.rows("SELECT * FROM revenue"))
        .containsExactlyInAnyOrder("north 200", "south east 733", "west 500");
    assertThat(main.rows("SELECT file_format FROM " + main.name("orders.delete_files")))
        .containsOnly(deleteFormat);
  }

  @LakeTest
  void branchesAndPublishedTablesSurviveAKill(Lake lake) {
    String published = lake.branch("published");
    lake.spark(published)
        .sql("CREATE TABLE orders AS SELECT 1 AS id", "CREATE TABLE refunds AS SELECT 2 AS id");
    String merge = lake.publish(published).commit();
    String pending = lake.branch("pending");
    lake.spark(pending).sql("INSERT INTO orders VALUES (3)");

    lake.server().kill();
    lake.server().restart();

    assertThat(lake.head("main")).isEqualTo(merge);
    Spark main = lake.spark("main");
    assertThat(main.rows("SELECT * FROM orders, refunds")).containsExactly("1 2");
    lake.spark(pending).sql("INSERT INTO orders VALUES (4)");
    lake.publish(pending);
    assertThat(main.rows("SELECT * FROM orders")).containsExactlyInAnyOrder("1", "3", "4");
  }

  @LakeTest(on = Storage.DISK)
  void rowIdsOfFormatV3SurviveAMerge(Lake lake) {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE orders TBLPROPERTIES ('format-version' = '3') AS SELECT 1 AS id");
    String branch = lake.branch("etl");
    Spark etl = lake.spark(branch);
    etl.sql("INSERT INTO orders VALUES (2)");
    List<String> written = etl.rows("SELECT id, _row_id FROM orders");

    lake.publish(branch);
    main.sql("INSERT INTO orders VALUES (3)");

    assertThat(main.rows("SELECT id, _row_id FROM orders")).containsAll(written);
    assertThat(main.rows("SELECT _row_id FROM orders")).hasSize(3).doesNotHaveDuplicates();
  }

  @LakeTest(on = Storage.DISK)
  void renamesDropsAndReplacementsArriveWithTheMerge(Lake lake) {
    Spark main = lake.spark("main");
    main.sql(
        "CREATE TABLE orders AS SELECT 1 AS id",
        "CREATE TABLE scratch (id INT)",
        "CREATE TABLE totals AS SELECT 1 AS orders");
    String branch = lake.branch("tidy");
    lake.spark(branch)
        .sql(
            "ALTER TABLE orders ADD COLUMN note STRING",
            "ALTER TABLE orders RENAME TO purchases",
            "DROP TABLE scratch",
            "REPLACE TABLE totals AS SELECT 'one' AS purchases");
    assertThat(main.tables()).containsExactlyInAnyOrder("orders", "scratch", "totals");

    lake.publish(branch);

    assertThat(main.tables()).containsExactlyInAnyOrder("purchases", "totals");
    assertThat(main.rows("SELECT id, note, purchases FROM purchases, totals"))
        .containsExactly("1 null one");
  }

  @LakeTest(on = Storage.DISK)
  void aTableChangedOnBothSidesHoldsBackTheWholeMerge(Lake lake) {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE orders AS SELECT 1 AS id, 100 AS cents");
    String branch = lake.branch("etl");
    lake.spark(branch).sql("UPDATE orders SET cents = 200", "CREATE TABLE refunds (id INT)");
    main.sql("UPDATE orders SET cents = 300");
    String orders = lake.namespace() + ".orders";

    assertThatThrownBy(() -> lake.publish(branch))
        .isInstanceOfSatisfying(
            MoraineException.class,
            e -> assertThat(e.conflicts()).extracting(Conflict::name).containsOnly(orders));
    assertThat(main.tables()).containsExactly("orders");

    lake.client().merge(MergeRequest.of(branch, "main").withResolution(orders, Side.THEIRS));
    assertThat(main.tables()).containsExactlyInAnyOrder("orders", "refunds");
    main.sql("INSERT INTO orders VALUES (2, 400)");
    assertThat(main.rows("SELECT * FROM orders")).containsExactlyInAnyOrder("1 200", "2 400");
  }

  @LakeTest(on = Storage.DISK)
  void commitsNameTheirAuthorAndWhatTheyDid(Lake lake) {
    Spark spark = lake.spark("main");
    Map<String, String> properties = lake.catalogProperties("main");
    properties.put("header.X-Moraine-Author", "nightly-load");
    spark.addCatalog("signed", properties);

    spark.sql(
        "USE signed." + lake.namespace(),
        "CREATE TABLE orders (id BIGINT)",
        "INSERT INTO orders SELECT * FROM range(1200)");

    Commit commit = lake.client().commit("main");
    assertThat(commit.author()).isEqualTo("nightly-load");
    assertThat(commit.message()).isEqualTo("Append 1,200 rows to " + lake.namespace() + ".orders");
  }
}
