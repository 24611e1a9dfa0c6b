package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.PackagedProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;

/** What the CLI writes, Spark and PyIceberg read, and the reverse. */
class CliDataIT {
  private static final String ORDERS =
      """
      id;at;amount;ratio;ok;name
      1;25.03.2026 10:00;1.234,50;0,30000000000000004;true;a/b 100%
      2;01.04.2026 11:30;-0,99;NaN;false;Zoë
      3;;;;;
      """;

  @LakeTest
  void enginesReadAndFilterWhatWasLoaded(Lake lake, @TempDir Path folder) throws IOException {
    String orders = lake.namespace() + ".orders";
    String csv = Files.writeString(folder.resolve("orders.csv"), ORDERS).toString();
    String json =
        Files.writeString(
                folder.resolve("events.jsonl"), "{\"id\": 1, \"user\": {\"tags\": [\"x\", null]}}")
            .toString();
    moraine(lake, "load", orders, csv, "--partition-by", "month(at), name", "--sort-by", "id desc");
    moraine(lake, "load", lake.namespace() + ".events", json, "--property", "format-version=3");

    Spark spark = lake.spark("main");
    assertThat(spark.rows("SELECT id, string(at), amount, ratio, ok, name FROM orders ORDER BY id"))
        .containsExactly(
            "1 2026-03-25 10:00:00 1234.50 0.30000000000000004 true a/b 100%",
            "2 2026-04-01 11:30:00 -0.99 NaN false Zoë", "3 null null null null null");
    assertThat(
            spark.rows("SELECT id FROM orders WHERE amount < 0 AND name = 'Zoë' AND isnan(ratio)"))
        .containsExactly("2");
    assertThat(spark.rows("SELECT user.tags[0], _row_id FROM events")).containsExactly("x 0");
    assertThat(
            lake.pyIceberg()
                .script(
                    "main",
                    """
                    show(load("orders").scan(row_filter="at < '2026-04-01T00:00:00'"))
                    show(load("events").scan())
                    """))
        .containsExactly(
            "1 2026-03-25 10:00:00 1234.50 0.30000000000000004 True a/b 100%",
            "1 {'tags': ['x', None]}");
  }

  @LakeTest
  void theCliReadsAndComparesWhatEnginesWrote(Lake lake) {
    String orders = lake.namespace() + ".orders";
    lake.spark("main")
        .sql(
            """
            CREATE TABLE orders PARTITIONED BY (bucket(2, id))
            TBLPROPERTIES ('write.update.mode' = 'merge-on-read', 'write.delete.mode' = 'merge-on-read')
            AS SELECT id, named_struct('cents', int(id * 10)) AS price FROM range(1, 5)
            """);
    String branch =
        lake.job(
            "ALTER TABLE orders RENAME COLUMN price.cents TO total",
            "UPDATE orders SET price.total = 99 WHERE id = 2",
            "DELETE FROM orders WHERE id = 3",
            "ALTER TABLE orders DROP PARTITION FIELD bucket(2, id)");
    lake.pyIceberg()
        .script(
            branch,
            """
            orders = load("orders")
            orders.append(pa.Table.from_pylist([{"id": 5, "price": {"total": 50}}], orders.schema().as_arrow()))
            """);

    assertThat(
            moraine(
                lake,
                "sql",
                "select id, price.total from %s order by id".formatted(orders),
                "--ref",
                branch,
                "--format",
                "csv"))
        .containsExactly("id,total", "1,10", "2,99", "4,40", "5,50");
    assertThat(
            moraine(
                lake, "diff", "main", branch, "--table", orders, "--rows", "--key", "id", "--stat"))
        .containsExactly(orders + "  1 row added, 1 removed, 1 changed");
  }

  private static List<String> moraine(Lake lake, String... arguments) {
    List<String> command = PackagedProgram.CLI.command();
    command.addAll(List.of(arguments));
    lake.credentials().forEach((key, value) -> command.addAll(List.of("--io", key + "=" + value)));
    Exit exit =
        ChildProcess.run(
            command, Map.of("MORAINE_URL", lake.server().url().toString(), "MORAINE_REF", "main"));
    assertThat(exit.code()).as(exit.output()).isZero();
    return exit.output().lines().toList();
  }
}
