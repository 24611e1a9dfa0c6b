package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** PyIceberg and Spark on each other's tables. */
class PyIcebergIT {
  @LakeTest
  void sparkReadsEscapedPartitionsAndEvolvedColumns(Lake lake) {
    String branch = lake.branch("etl");
    lake.pyIceberg()
        .script(
            branch,
            """
            from pyiceberg.types import LongType
            rows = pa.table({
                "id": pa.array([1, 2, 3], pa.int32()),
                "region": ["a/b", "100% \\xe9", "c+d"],
                "scrap": [0, 0, 0]})
            orders = catalog.create_table((namespace, "orders"), rows.schema)
            orders.update_spec().add_identity("region").commit()
            orders.append(rows)
            orders.delete("id = 3")
            with orders.update_schema() as schema:
                schema.update_column("id", LongType()).delete_column("scrap")
            orders.update_schema().rename_column("id", "number").commit()
            orders.append(pa.table({"number": [4], "region": ["a/b"]}))
            """);
    Spark main = lake.spark("main");
    assertThat(main.tables()).isEmpty();

    lake.publish(branch);

    assertThat(main.rows("SELECT number, region FROM orders"))
        .containsExactlyInAnyOrder("1 a/b", "2 100% é", "4 a/b");
  }

  @LakeTest
  void readsTheDeletesAndHistoryThatSparkWrote(Lake lake) {
    PyIceberg python = lake.pyIceberg();
    String branch = lake.branch("etl-v1.2");
    Spark etl = lake.spark(branch);
    for (int version : List.of(2, 3)) {
      etl.sql(
          """
          CREATE TABLE v%d TBLPROPERTIES ('format-version' = %d, 'write.delete.mode' = 'merge-on-read')
          AS SELECT id FROM range(1, 3, 1, 1)
          """
              .formatted(version, version),
          "DELETE FROM v%d WHERE id = 1".formatted(version));
    }
    lake.publish(branch);
    etl.sql("INSERT OVERWRITE v2 VALUES (9)");

    assertThat(
            python.script(
                "main",
                """
                show(load("v2").scan())
                show(load("v3").scan())
                show(load("v2").scan(snapshot_id=load("v2").snapshots()[0].snapshot_id))
                show(load("v2@%s").scan())
                """
                    .formatted(branch)))
        .containsExactly("2", "2", "1", "2", "9");
  }

  @LakeTest(on = Storage.DISK)
  void expiringAndPurgingOnABranchDeleteNoFile(Lake lake) {
    PyIceberg python = lake.pyIceberg();
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE orders AS SELECT 1L AS id");

    assertThat(
            python.script(
                lake.branch("etl"),
                """
                orders = load("orders")
                shared = orders.current_snapshot().snapshot_id
                orders.overwrite(pa.table({"id": [2]}))
                orders.maintenance.expire_snapshots().by_id(shared).commit()
                print(load("orders").snapshot_by_id(shared))
                catalog.purge_table((namespace, "orders"))
                print(catalog.list_tables(namespace))
                """))
        .containsExactly("None", "[]");

    assertThat(main.rows("SELECT * FROM orders")).containsExactly("1");
  }
}
