package io.moraine.nessie;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.api.Commit;
import io.moraine.testkit.MoraineServer;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NessieSqlIT {
  private static final String ORDERS = "SELECT * FROM shop.orders";

  @AutoClose private MoraineServer server;
  @AutoClose private SparkSession spark;

  @Test
  void branchesAreMadeAndMergedInSql(@TempDir Path data) {
    server = MoraineServer.start(data);
    spark =
        NessieSessions.local(server.url(), data.resolve("warehouse").toString())
            .config("spark.sql.warehouse.dir", data.resolve("spark").toString())
            .config("spark.sql.codegen.wholeStage", "false")
            .getOrCreate();
    sql("CREATE NAMESPACE shop");
    sql("CREATE TABLE shop.orders (id INT, item STRING) USING iceberg");
    sql("INSERT INTO shop.orders VALUES (1, 'tea')");
    sql("CREATE TAG before FROM main");
    sql("CREATE BRANCH etl FROM main");
    sql("INSERT INTO shop.orders VALUES (2, 'jam')");
    Commit second = server.client().commit("main");

    sql("USE REFERENCE etl");
    sql("ALTER TABLE shop.orders ADD COLUMN price INT");
    sql("INSERT INTO shop.orders VALUES (3, 'rye', 30)");
    assertThat(sql(ORDERS)).containsExactly("1 tea null", "3 rye 30");

    // Both sides have changed the table, which Nessie itself would call a conflict.
    assertThat(sql("MERGE BRANCH etl INTO main"))
        .containsExactly("main " + server.client().commit("main").id());
    sql("USE REFERENCE main");
    assertThat(sql(ORDERS)).containsExactly("1 tea null", "2 jam null", "3 rye 30");
    assertThat(sql("SELECT * FROM shop.`orders@before`")).containsExactly("1 tea");
    assertThat(sql("SHOW TABLES IN shop")).containsExactly("shop orders false");
    assertThat(sql("SHOW LOG main"))
        .hasSize(5)
        .anyMatch(row -> row.contains("Merge etl into main"));

    sql("UPDATE shop.orders SET price = 10 WHERE id = 1");
    sql("UPDATE shop.`orders@etl` SET price = 11 WHERE id = 1");
    assertThatThrownBy(() -> sql("MERGE BRANCH etl INTO main")).hasMessageContaining("shop.orders");

    sql("ASSIGN BRANCH etl TO main");
    assertThat(server.client().commit("etl")).isEqualTo(server.client().commit("main"));
    sql("DROP BRANCH etl");
    assertThat(sql("LIST REFERENCES"))
        .map(row -> row.substring(0, row.lastIndexOf(' ')))
        .containsExactly("Branch main", "Tag before");

    sql("USE REFERENCE main AT `%s`".formatted(second.time()));
    assertThat(sql(ORDERS)).containsExactly("1 tea", "2 jam");
  }

  private List<String> sql(String statement) {
    return spark.sql(statement).collectAsList().stream()
        .map(row -> row.mkString(" "))
        .sorted()
        .toList();
  }
}
