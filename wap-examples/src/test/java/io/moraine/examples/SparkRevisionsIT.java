package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.api.Ref;

/** Reading other revisions than the head of one's own branch. */
class SparkRevisionsIT {
  @LakeTest
  void oneQueryJoinsTwoBranches(Lake lake) {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE orders AS SELECT * FROM VALUES (1, 100), (2, 200) AS t(id, cents)");
    String branch = lake.branch("etl");
    Spark etl = lake.spark(branch);
    etl.sql("UPDATE orders SET cents = 250 WHERE id = 2", "INSERT INTO orders VALUES (3, 300)");

    assertThat(
            etl.rows(
                """
                SELECT id, old.cents, new.cents
                FROM orders new LEFT JOIN `orders@main` old USING (id)
                WHERE new.cents IS DISTINCT FROM old.cents
                """))
        .containsExactlyInAnyOrder("2 200 250", "3 null 300");
    assertThat(main.rows("SELECT cents FROM `orders@" + branch + "~1`"))
        .containsExactlyInAnyOrder("100", "250");
    assertThat(main.rows("SELECT operation FROM " + main.name("`orders@" + branch + "`.snapshots")))
        .containsExactlyInAnyOrder("append", "overwrite", "append");
  }

  @LakeTest
  void aReaderPinnedToACommitSeesOneState(Lake lake) {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE orders AS SELECT 1 AS id", "CREATE TABLE totals AS SELECT 1 AS orders");
    String branch = lake.branch("etl");
    lake.spark(branch).sql("INSERT INTO orders VALUES (2)", "UPDATE totals SET orders = 2");
    Spark pinned = lake.spark(lake.head("main"));

    assertThat(main.value("SELECT count(*) FROM orders")).isEqualTo("1");
    assertThat(pinned.value("SELECT count(*) FROM orders")).isEqualTo("1");
    lake.publish(branch);

    assertThat(main.value("SELECT orders FROM totals")).as("a reader of the branch").isEqualTo("2");
    assertThat(pinned.value("SELECT orders FROM totals")).as("a pinned reader").isEqualTo("1");
  }

  @LakeTest(on = Storage.DISK)
  void onlyABranchTakesWrites(Lake lake) {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE orders AS SELECT 1 AS id");
    Ref tag = lake.client().createTag(lake.namespace() + "/release", "main");
    Spark tagged = lake.spark(tag.name());

    assertThatThrownBy(() -> tagged.sql("INSERT INTO orders VALUES (2)"))
        .hasMessageContaining("read-only");
    assertThatThrownBy(() -> main.sql("INSERT INTO `orders@main` VALUES (2)"))
        .hasMessageContaining("read-only");

    assertThat(tagged.rows("SELECT * FROM orders")).containsExactly("1");
    assertThat(lake.head("main")).isEqualTo(tag.commit());
  }

  @LakeTest(on = Storage.DISK)
  void anUnknownRevisionIsNeverMain(Lake lake) {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE orders (id INT)");

    assertThatThrownBy(() -> lake.spark("mian")).hasMessageContaining("mian");
    assertThatThrownBy(() -> main.rows("SELECT * FROM `orders@mian`"))
        .hasMessageContaining("orders@mian");
  }

  @LakeTest
  void aViewIsPublishedWithItsTablesAndReadsItsReadersBranch(Lake lake) {
    Spark main = lake.spark("main");
    String branch = lake.branch("etl");
    Spark etl = lake.spark(branch);
    etl.sql(
        "CREATE TABLE orders AS SELECT * FROM VALUES (1, 100), (2, 900) AS t(id, cents)",
        "CREATE VIEW large AS SELECT id FROM orders WHERE cents > 500");
    assertThat(main.rows("SHOW VIEWS")).isEmpty();

    lake.publish(branch);
    etl.sql("INSERT INTO orders VALUES (3, 800)");
    main.addCatalog("etl", lake.catalogProperties(branch));

    assertThat(main.rows("SELECT * FROM large")).containsExactly("2");
    assertThat(main.rows("SELECT * FROM etl." + lake.namespace() + ".large"))
        .containsExactlyInAnyOrder("2", "3");

    etl.sql("CREATE OR REPLACE VIEW large AS SELECT id FROM orders WHERE cents > 50");
    assertThat(main.rows("SELECT * FROM large")).containsExactly("2");
    lake.publish(branch);
    assertThat(main.rows("SELECT * FROM large")).containsExactlyInAnyOrder("1", "2", "3");
  }
}
