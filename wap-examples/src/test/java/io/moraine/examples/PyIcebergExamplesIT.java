package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.Commit;
import io.moraine.client.api.PageRequest;
import io.moraine.testkit.Exit;
import java.util.List;

class PyIcebergExamplesIT {
  private static final String LOAD = "write_audit_publish.py";
  private static final String REPORT = "pinned_report.py";

  @LakeTest
  void publishesAGoodDeliveryAndHoldsBackABadOne(Lake lake) {
    PyIceberg python = lake.pyIceberg();
    String before = lake.head("main");

    python.run(LOAD, "--day", "2026-03-01");
    Commit published = lake.client().commit("main");
    assertThat(published.parents()).hasSize(2).startsWith(before);
    assertThat(published.author()).isEqualTo("daily-load");

    Exit bad = python.example(LOAD, "--day", "2026-03-02", "--duplicate");
    assertThat(bad.code()).isEqualTo(1);
    assertThat(bad.err()).contains("order ids are unique (failed)", "Nothing was merged.");
    assertThat(lake.head("main")).isEqualTo(published.id());

    python.run(LOAD, "--day", "2026-03-02");
    lake.server().kill();
    lake.server().restart();

    assertThat(python.run(REPORT))
        .endsWith("orders: 200 rows, 1010000 cents", "revenue: 2 rows, 1010000 cents");
    assertThat(python.run(REPORT, "main~1"))
        .containsExactly(
            "At " + published.id(),
            "orders: 100 rows, 505000 cents",
            "revenue: 1 rows, 505000 cents");
  }

  @LakeTest(on = Storage.DISK)
  void mergesTheBestOfThreeExperiments(Lake lake) {
    List<String> printed = lake.pyIceberg().run("experiments.py");

    assertThat(printed)
        .containsSequence("dear-down: profit +1.9%, 2 of 5 prices", "  ice axe: 12000 -> 11040");
    assertThat(lake.client().commit("main").message()).isEqualTo("Reprice: cheap-up");
    assertThat(lake.spark("main").rows("SELECT cents FROM prices ORDER BY product"))
        .containsExactly("9000", "2500", "7000", "12000", "15000");
    assertThat(lake.client().refs(PageRequest.first(1000)).items())
        .noneMatch(ref -> ref.name().startsWith("experiment/"));
  }

  @LakeTest
  void migratesASchemaAndSparkReadsTheResult(Lake lake) {
    PyIceberg python = lake.pyIceberg();
    python.run(LOAD, "--day", "2026-03-01");

    python.run("migrate_schema.py");

    Spark main = lake.spark("main");
    assertThat(main.session().table("`orders@main~1`").columns())
        .containsExactly("id", "day", "cents");
    assertThat(main.rows("SELECT size, count(*) FROM orders GROUP BY size"))
        .containsExactlyInAnyOrder("small 75", "large 25");

    python.run(LOAD, "--day", "2026-03-01");

    assertThat(main.rows("SELECT partition.*, record_count FROM " + main.name("orders.partitions")))
        .containsExactlyInAnyOrder("2026-03-01 small 75", "2026-03-01 large 25");
  }
}
