package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** A table keeps its snapshots through a merge, so Iceberg's own history features work on main. */
class SparkHistoryIT {
  private Spark main;
  private Spark etl;
  private String first;
  private String second;
  private String third;

  // main:  first ---------------- merge
  //             \                /
  // etl:         second -- third
  private void writeThreeSnapshots(Lake lake) {
    main = lake.spark("main");
    main.sql("CREATE TABLE orders AS SELECT 1 AS id");
    first = main.currentSnapshot("orders");
    String branch = lake.branch("etl");
    etl = lake.spark(branch);
    etl.sql("INSERT INTO orders VALUES (2)");
    second = etl.currentSnapshot("orders");
    etl.sql("INSERT INTO orders VALUES (3)");
    third = etl.currentSnapshot("orders");
    lake.publish(branch);
  }

  @LakeTest
  void timeTravel(Lake lake) {
    writeThreeSnapshots(lake);

    assertThat(main.rows("SELECT * FROM orders VERSION AS OF " + first)).containsExactly("1");
    assertThat(main.rows("SELECT * FROM orders VERSION AS OF " + second))
        .containsExactlyInAnyOrder("1", "2");

    // One moment, two answers: the rows were on the branch then, but reached main later.
    String written = madeCurrentAt(etl, third);
    assertThat(etl.rows(ordersAsOf(written))).containsExactlyInAnyOrder("1", "2", "3");
    assertThat(main.rows(ordersAsOf(written))).containsExactly("1");
    assertThat(main.rows(ordersAsOf(madeCurrentAt(main, third))))
        .containsExactlyInAnyOrder("1", "2", "3");
  }

  @LakeTest
  void metadataTablesIncrementalReadsAndRollback(Lake lake) {
    writeThreeSnapshots(lake);

    assertThat(main.rows("SELECT snapshot_id, parent_id FROM " + main.name("orders.snapshots")))
        .containsExactlyInAnyOrder(first + " null", second + " " + first, third + " " + second);
    assertThat(main.value("SELECT sum(record_count) FROM " + main.name("orders.files")))
        .isEqualTo("3");
    for (String table : List.of("manifests", "partitions", "entries", "metadata_log_entries")) {
      assertThat(main.rows("SELECT * FROM " + main.name("orders." + table))).as(table).isNotEmpty();
    }

    var sinceFirst = main.session().read().option("start-snapshot-id", first).table("orders");
    assertThat(Spark.rows(sinceFirst)).containsExactlyInAnyOrder("2", "3");

    main.sql("CALL system.rollback_to_snapshot('%s', %s)".formatted(main.name("orders"), second));
    assertThat(main.rows("SELECT * FROM orders")).containsExactlyInAnyOrder("1", "2");
    assertThat(etl.rows("SELECT * FROM orders")).containsExactlyInAnyOrder("1", "2", "3");
  }

  @LakeTest(on = Storage.DISK)
  void aTablesOwnTagsAndBranchesArriveWithTheMerge(Lake lake) {
    writeThreeSnapshots(lake);
    String refs = lake.branch("refs");
    Spark spark = lake.spark(refs);
    spark.sql(
        "ALTER TABLE orders CREATE TAG opening AS OF VERSION " + first,
        "ALTER TABLE orders CREATE BRANCH trial",
        "INSERT INTO " + spark.name("orders.branch_trial") + " VALUES (4)");

    lake.publish(refs);

    assertThat(main.rows("SELECT * FROM orders VERSION AS OF 'opening'")).containsExactly("1");
    assertThat(main.rows("SELECT * FROM orders VERSION AS OF 'trial'")).hasSize(4);
    assertThat(main.currentSnapshot("orders")).isEqualTo(third);
  }

  private static String madeCurrentAt(Spark spark, String snapshot) {
    return spark.value(
        "SELECT string(made_current_at) FROM %s WHERE snapshot_id = %s"
            .formatted(spark.name("orders.history"), snapshot));
  }

  private static String ordersAsOf(String time) {
    return "SELECT * FROM orders TIMESTAMP AS OF '" + time + "'";
  }
}
