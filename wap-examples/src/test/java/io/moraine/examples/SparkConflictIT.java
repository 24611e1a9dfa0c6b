package io.moraine.examples;

import static io.moraine.examples.Orders.COPY_ON_WRITE;
import static io.moraine.examples.Orders.MERGE_ON_READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.IsolationLevel;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.ReplacedRows;
import java.util.List;

/** Spark's jobs in one partition: which are refused, by which rule, and which still merge. */
class SparkConflictIT {
  private Lake lake;
  private Spark main;
  private List<String> base;

  private void create(Lake lake, Orders orders) {
    this.lake = lake;
    main = lake.spark("main");
    orders.create(main);
    base = Orders.rows(main, "main");
  }

  @LakeTest(on = Storage.DISK)
  void copyOnWrite(Lake lake) {
    create(lake, new Orders(2, COPY_ON_WRITE, true));
    String update = north(Job.UPDATE);
    String delete = north(Job.DELETE);
    String insert = north(Job.INSERT);
    String compact = north(Job.COMPACT);
    String overwrite =
        lake.job("INSERT OVERWRITE orders PARTITION (region = 'north') VALUES (3, 3)");
    String dynamic =
        lake.job(
            "SET spark.sql.sources.partitionOverwriteMode = dynamic",
            "INSERT OVERWRITE orders VALUES (3, 'north', 3)");

    assertConflict(update, delete, "file");
    assertConflict(update, insert, "partition-isolation");
    assertConflict(overwrite, insert, "partition-isolation");
    assertConflict(dynamic, insert, "dynamic-overwrite");
    assertMerges(delete, insert);
    assertMerges(compact, insert);
    String south = lake.job(Job.INSERT.south(lake));
    assertMerges(overwrite, south);
    assertMerges(dynamic, south);
    assertThat(lake.conflicts(MergeRequest.of(insert, south).withIsolation(IsolationLevel.TABLE)))
        .containsExactly("table-isolation");
    assertCompactionYields(compact, update);
  }

  @LakeTest(on = Storage.DISK)
  void positionDeletes(Lake lake) {
    create(lake, new Orders(2, MERGE_ON_READ, true));
    String delete = north(Job.DELETE);

    assertMerges(delete, lake.job("DELETE FROM orders WHERE id = 3"));
    assertMerges(delete, north(Job.REWRITE_DELETES));
    assertConflict(delete, north(Job.UPDATE), "rows");
    assertCompactionYields(north(Job.COMPACT), delete);
  }

  @LakeTest(on = Storage.DISK)
  void deletionVectors(Lake lake) {
    create(lake, new Orders(3, MERGE_ON_READ, true));
    String delete = north(Job.DELETE);

    assertConflict(delete, lake.job("DELETE FROM orders WHERE id = 3"), "rows");
    assertMerges(delete, lake.job("DELETE FROM orders WHERE id = 7"));
    assertCompactionYields(north(Job.COMPACT), delete);

    String ownRows =
        lake.job(
            "INSERT INTO orders VALUES (20, 'west', 1)",
            "UPDATE orders SET cents = 2 WHERE id = 20");
    String insert = north(Job.INSERT);
    assertThat(lake.conflicts(ownRows, insert)).containsExactly("row-lineage");
    assertThat(lake.conflicts(ownRows, "main")).isEmpty();
  }

  @LakeTest(on = Storage.DISK)
  void twoOverwritesOfANewDayConflictOnceDeclared(Lake lake) {
    lake.spark("main")
        .sql(
            "CREATE TABLE orders (id INT, day DATE) PARTITIONED BY (day)",
            "INSERT INTO orders VALUES (1, DATE '2026-03-01')");
    String load = "INSERT OVERWRITE orders PARTITION (day = '2026-03-0%1$d') VALUES (%1$d)";
    String again = lake.job(load.formatted(2));
    String next = lake.job(load.formatted(3));
    lake.publish(lake.job(load.formatted(2)));
    String orders = lake.namespace() + ".orders";
    MergeRequest twice = MergeRequest.of(again, "main");

    assertThat(lake.client().merge(twice.asDryRun()).warnings())
        .singleElement()
        .asString()
        .contains("2026-03-02", "--replaces");
    assertThat(lake.conflicts(twice.withReplaced(new ReplacedRows(orders, "day = '2026-03-02'"))))
        .containsExactly("replaces");
    lake.client()
        .merge(
            MergeRequest.of(next, "main")
                .withReplaced(new ReplacedRows(orders, "day = '2026-03-03'")));
    assertThat(lake.spark("main").rows("SELECT id FROM orders"))
        .containsExactlyInAnyOrder("1", "2", "3");
  }

  private String north(Job job) {
    return lake.job(job.north(lake));
  }

  private void assertConflict(String one, String other, String rule) {
    assertThat(lake.conflicts(one, other)).containsExactly(rule);
    assertThat(lake.conflicts(other, one)).containsExactly(rule);
  }

  private void assertMerges(String one, String other) {
    List<String> expected = Orders.combine(base, Orders.rows(main, one), Orders.rows(main, other));
    assertThat(Orders.rows(main, lake.merged(one, other)))
        .containsExactlyInAnyOrderElementsOf(expected);
    assertThat(Orders.rows(main, lake.merged(other, one)))
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  /** A compaction that arrives second is left out; one that came first refuses the change. */
  private void assertCompactionYields(String compaction, String change) {
    assertThat(lake.conflicts(change, compaction)).containsExactly("file");
    assertThat(Orders.rows(main, lake.merged(compaction, change)))
        .containsExactlyInAnyOrderElementsOf(Orders.rows(main, change));
  }
}
