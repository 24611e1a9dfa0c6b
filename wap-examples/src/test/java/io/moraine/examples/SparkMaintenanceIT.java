package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.CompactRequest;
import java.util.List;

/** Branches share files, so Spark on one branch must not delete any. */
class SparkMaintenanceIT {
  @LakeTest(on = Storage.DISK)
  void whatWouldDeleteFilesIsRefused(Lake lake) {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE orders AS SELECT 1 AS id");
    Spark etl = lake.spark(lake.branch("etl"));
    etl.sql("INSERT OVERWRITE orders VALUES (2)");
    String orders = etl.name("orders");

    for (String statement :
        List.of(
            "CALL system.expire_snapshots('%s', TIMESTAMP '2999-01-01')".formatted(orders),
            "CALL system.remove_orphan_files('%s')".formatted(orders),
            "DROP TABLE orders PURGE")) {
      assertThatThrownBy(() -> etl.sql(statement), statement)
          .hasMessageContaining("GC is disabled");
    }
    assertThatThrownBy(() -> etl.sql("ALTER TABLE orders SET TBLPROPERTIES ('gc.enabled' = true)"))
        .hasMessageContaining("gc.enabled");

    etl.sql("DROP TABLE orders");
    assertThat(main.rows("SELECT * FROM orders")).containsExactly("1");
  }

  @LakeTest
  void theServersCompactionKeepsRowsAndTheirLineage(Lake lake) {
    Spark main = lake.spark("main");
    main.sql(
        "CREATE TABLE orders TBLPROPERTIES ('format-version' = 3, 'write.update.mode' ="
            + " 'merge-on-read') AS SELECT id, array(string(id)) AS tags FROM range(3)",
        "INSERT INTO orders VALUES (7, null)",
        "UPDATE orders SET tags = array('new') WHERE id = 1");
    String query = "SELECT id, string(tags), _row_id, _last_updated_sequence_number FROM orders";
    List<String> before = main.rows(query);
    MoraineClient client = lake.client();
    var request = CompactRequest.of(lake.namespace() + ".orders", "main").sortedBy("id desc");

    assertThat(client.jobs().await(client.jobs().startCompact(request).id()).error()).isNull();

    assertThat(main.value("SELECT record_count FROM " + main.name("orders") + ".files"))
        .isEqualTo("4");
    assertThat(main.rows(query)).containsExactlyInAnyOrderElementsOf(before);
  }

  @LakeTest(on = Storage.DISK)
  void compactionOnABranchLeavesTheFilesOfMain(Lake lake) {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE orders AS SELECT 1 AS id", "INSERT INTO orders VALUES (2)");
    String before = lake.head("main");
    String branch = lake.branch("compaction");
    String orders = main.name("orders");

    lake.spark(branch)
        .sql(
            "CALL system.rewrite_data_files(table => '%s', options => map('rewrite-all', 'true'))"
                .formatted(orders));
    lake.publish(branch);

    assertThat(main.value("SELECT count(*) FROM " + orders + ".files")).isEqualTo("1");
    assertThat(main.rows("SELECT * FROM orders")).containsExactlyInAnyOrder("1", "2");
    assertThat(lake.spark(before).rows("SELECT * FROM orders")).containsExactlyInAnyOrder("1", "2");
  }
}
