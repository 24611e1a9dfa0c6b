package io.moraine.examples;

import static io.moraine.examples.Orders.COPY_ON_WRITE;
import static io.moraine.examples.Orders.MERGE_ON_READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.IsolationLevel;
import io.moraine.client.api.MergeRequest;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Spark changes rows of one table on both sides of a merge. */
class SparkRowMergeIT {
  private static final List<Job> A_DAYS_WORK =
      List.of(
          Job.UPDATE,
          Job.DELETE,
          Job.REWRITE_DELETES,
          Job.MERGE,
          Job.INSERT,
          Job.REWRITE_MANIFESTS,
          Job.COMPACT);

  @LakeTest(on = Storage.DISK)
  void copyOnWriteInV2(Lake lake) {
    workOnBothSides(lake, new Orders(2, COPY_ON_WRITE, true));
  }

  @LakeTest(on = Storage.DISK)
  void copyOnWriteInV3WithoutPartitions(Lake lake) {
    workOnBothSides(lake, new Orders(3, COPY_ON_WRITE, false));
  }

  @LakeTest(on = Storage.DISK)
  void mergeOnReadInV2WithoutPartitions(Lake lake) {
    workOnBothSides(lake, new Orders(2, MERGE_ON_READ, false));
  }

  @LakeTest(on = Storage.S3)
  void mergeOnReadInV3(Lake lake) {
    workOnBothSides(lake, new Orders(3, MERGE_ON_READ, true));
  }

  @LakeTest(on = Storage.DISK)
  @EnabledIfSystemProperty(named = "moraine.exhaustive", matches = "true")
  void everyKindOfTable(Lake lake) {
    Orders.ofEveryKind().forEach(orders -> workOnBothSides(lake, orders));
  }

  private static void workOnBothSides(Lake lake, Orders orders) {
    Spark main = lake.spark("main");
    orders.create(main);
    String north =
        lake.job(A_DAYS_WORK.stream().map(job -> job.north(lake)).toArray(String[]::new));
    A_DAYS_WORK.forEach(job -> main.sql(job.south(lake)));
    IsolationLevel isolation =
        orders.isPartitioned() ? IsolationLevel.PARTITION : IsolationLevel.SNAPSHOT;
    if (!orders.isPartitioned()) {
      assertThat(lake.conflicts(north, "main")).containsExactly("partition-isolation");
    }
    List<String> expected =
        List.of(
            "0 north 1",
            "1 north 101",
            "3 north 300",
            "5 north 55",
            "7 north 700",
            "8 north 800",
            "9 north 99",
            "10 south 1",
            "11 south 1101",
            "13 south 1300",
            "15 south 55",
            "17 south 1700",
            "18 south 1800",
            "19 south 99");

    String opposite = lake.copy(north);
    lake.client().merge(MergeRequest.of("main", opposite).withIsolation(isolation));
    lake.client().merge(MergeRequest.of(north, "main").withIsolation(isolation));

    for (String merged : List.of("main", opposite)) {
      assertThat(Orders.rows(main, merged))
          .as("%s", orders)
          .containsExactlyInAnyOrderElementsOf(expected);
      orders.assertSound(main, merged);
    }

    main.sql(
        "UPDATE orders SET cents = 0 WHERE id IN (0, 3, 9, 19)",
        "INSERT INTO orders VALUES (20, 'west', 0)");
    assertThat(main.rows("SELECT * FROM orders"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(
                    expected.stream().map(row -> row.replaceAll("^((0|3|9|19) \\w+) .*", "$1 0")),
                    Stream.of("20 west 0"))
                .toList());
    orders.assertSound(main, "main");
  }

  @LakeTest(on = Storage.DISK)
  void replayedSnapshotsReadAsHistory(Lake lake) {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE orders TBLPROPERTIES ('format-version' = '3') AS SELECT 1 AS id");
    String branch = lake.job("INSERT INTO orders VALUES (2)", "INSERT INTO orders VALUES (3)");
    main.sql("INSERT INTO orders VALUES (4)");
    String before = main.currentSnapshot("orders");
    List<String> rowIds = main.rows("SELECT id, _row_id FROM orders");
    String orders = main.name("orders");

    lake.publish(branch);

    assertThat(main.rows("SELECT id, _row_id FROM orders")).hasSize(4).containsAll(rowIds);
    assertThat(main.rows("SELECT _row_id FROM orders")).doesNotHaveDuplicates();
    assertThat(
            main.rows(
                "SELECT operation, summary['total-records'] FROM %s.snapshots".formatted(orders)))
        .containsExactlyInAnyOrder("append 1", "append 2", "append 3", "append 4");
    assertThat(main.value("SELECT record_count, file_count FROM %s.partitions".formatted(orders)))
        .isEqualTo("4 4");
    assertThat(main.rows("SELECT sequence_number FROM %s.entries".formatted(orders)))
        .hasSize(4)
        .doesNotHaveDuplicates();
    assertThat(
            Spark.rows(main.session().read().option("start-snapshot-id", before).table("orders")))
        .containsExactlyInAnyOrder("2", "3");
    assertThat(main.rows("SELECT id, _change_type FROM %s.changes".formatted(orders)))
        .containsExactlyInAnyOrder("1 INSERT", "2 INSERT", "3 INSERT", "4 INSERT");
    List<String> times =
        main.rows("SELECT string(made_current_at) FROM %s.history ORDER BY 1".formatted(orders));
    assertThat(times).hasSize(3);
    assertThat(main.rows("SELECT * FROM orders TIMESTAMP AS OF '%s'".formatted(times.get(1))))
        .containsExactlyInAnyOrder("1", "4");
    assertThat(main.rows("SELECT * FROM orders TIMESTAMP AS OF '%s'".formatted(times.get(2))))
        .containsExactlyInAnyOrder("1", "2", "3", "4");
  }

  @LakeTest(on = Storage.DISK)
  void aLongLivedBranchKeepsMergingBothWays(Lake lake) {
    Spark main = lake.spark("main");
    new Orders(2, MERGE_ON_READ, true).create(main);
    String branch = lake.branch("north");
    Spark north = lake.spark(branch);

    for (Job job : List.of(Job.INSERT, Job.MERGE, Job.COMPACT, Job.UPDATE)) {
      List<String> base = Orders.rows(main, "main");
      north.sql(job.north(lake));
      main.sql(job.south(lake));
      List<String> expected =
          Orders.combine(base, Orders.rows(main, "main"), Orders.rows(main, branch));

      lake.client().merge(MergeRequest.of("main", branch));
      lake.publish(branch);

      assertThat(Orders.rows(main, "main")).containsExactlyInAnyOrderElementsOf(expected);
      assertThat(Orders.rows(main, branch)).containsExactlyInAnyOrderElementsOf(expected);
    }
  }
}
