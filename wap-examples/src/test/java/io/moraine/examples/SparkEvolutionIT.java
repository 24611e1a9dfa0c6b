package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.client.api.IsolationLevel;
import io.moraine.client.api.MergeRequest;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/** Columns, types and partitioning change on both sides of a merge. */
class SparkEvolutionIT {
  @LakeTest
  void eachSideAddsAColumnAndWritesToIt(Lake lake) {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE people AS SELECT 1 AS id");
    String email =
        lake.job(
            "ALTER TABLE people ADD COLUMN email STRING", "INSERT INTO people VALUES (2, 'e')");
    String phone =
        lake.job(
            "ALTER TABLE people ADD COLUMN phone STRING", "INSERT INTO people VALUES (3, 'p')");
    String opposite = lake.merged(email, phone);

    lake.publish(email);
    lake.publish(phone);

    for (String merged : List.of("main", opposite)) {
      assertThat(main.rows("SELECT id, email, phone FROM `people@%s`".formatted(merged)))
          .containsExactlyInAnyOrder("1 null null", "2 e null", "3 null p");
    }
    main.sql(
        "ALTER TABLE people ADD COLUMN city STRING",
        "UPDATE people SET phone = 'q', city = 'c' WHERE email = 'e'");
    assertThat(main.rows("SELECT * FROM people"))
        .containsExactlyInAnyOrder("1 null null null", "2 e q c", "3 null p null");
  }

  @LakeTest(on = Storage.DISK)
  void eachSideAddsNestedFields(Lake lake) {
    Spark main = lake.spark("main");
    main.sql(
        """
        CREATE TABLE people (id INT, home STRUCT<city: STRING>, pets ARRAY<STRUCT<name: STRING>>)
        TBLPROPERTIES ('format-version' = '3')
        """);
    String branch =
        lake.job(
            "ALTER TABLE people ADD COLUMNS (home.zip STRING, tags MAP<STRING, INT>)",
            "INSERT INTO people VALUES (1, ('a', 'zip'), array(struct('x')), map('k', 7))");
    main.sql(
        "ALTER TABLE people ADD COLUMNS (home.street STRING, pets.element.age INT)",
        "INSERT INTO people VALUES (2, ('b', 'street'), array(('y', 3)))");

    for (String merged : List.of(lake.merged(branch, "main"), lake.merged("main", branch))) {
      assertThat(
              main.rows(
                  """
                  SELECT id, home.city, home.zip, home.street, pets[0].name, pets[0].age, tags['k']
                  FROM `people@%s`
                  """
                      .formatted(merged)))
          .containsExactlyInAnyOrder("1 a zip null x null 7", "2 b null street y 3 null");
    }
  }

  @LakeTest(on = Storage.DISK)
  void aWriterThatLoadedBeforeAnIdWasTakenLoadsAgain(Lake lake) throws IOException {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE people AS SELECT 1 AS id");
    String branch = lake.branch("phone");
    TableIdentifier name = TableIdentifier.of(lake.namespace(), "people");

    try (RESTCatalog catalog = lake.iceberg(branch)) {
      Table stale = catalog.loadTable(name);
      UpdateSchema late = stale.updateSchema().addColumn("phone", Types.StringType.get());
      main.sql("ALTER TABLE people ADD COLUMN email STRING", "INSERT INTO people VALUES (2, 'e')");

      assertThatThrownBy(late::commit)
          .isInstanceOf(CommitFailedException.class)
          .hasMessageContaining("the id 2 has been given to a column on another branch");
      stale.refresh();
      stale.updateSchema().addColumn("phone", Types.StringType.get()).commit();
    }
    lake.spark(branch).sql("INSERT INTO people VALUES (3, 'p')");
    lake.publish(branch);

    assertThat(main.rows("SELECT id, email, phone FROM people"))
        .containsExactlyInAnyOrder("1 null null", "2 e null", "3 null p");
  }

  @LakeTest(on = Storage.DISK)
  void theSameNewColumnMergesUnlessBothSidesWroteIt(Lake lake) {
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE people AS SELECT 1 AS id");
    String add = "ALTER TABLE people ADD COLUMN email STRING";
    String unwritten = lake.job(add);
    String written = lake.job(add, "INSERT INTO people VALUES (2, 'e')");
    String rival = lake.job(add, "INSERT INTO people VALUES (3, 'f')");

    for (String merged :
        List.of(lake.merged(written, unwritten), lake.merged(unwritten, written))) {
      Spark spark = lake.spark(merged);
      spark.sql("INSERT INTO people VALUES (4, 'g')");
      assertThat(spark.rows("SELECT * FROM people"))
          .containsExactlyInAnyOrder("1 null", "2 e", "4 g");
      assertThat(spark.rows("SELECT id FROM people WHERE email = 'e'")).containsExactly("2");
    }
    assertThat(lake.conflicts(rival, written)).containsExactly("schema");
  }

  @LakeTest(on = Storage.DISK)
  void typesWidenAndColumnsAreRenamedBesideWrites(Lake lake) {
    Spark main = lake.spark("main");
    main.sql(
        """
        CREATE TABLE orders (id INT, shop INT, price DECIMAL(5, 2), scrap INT) PARTITIONED BY (shop)
        TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')
        """,
        "INSERT INTO orders VALUES (1, 1, 1.5, 0), (2, 1, 2.5, 0)");
    String narrow =
        lake.job("INSERT INTO orders VALUES (3, 2, 3.5, 0)", "DELETE FROM orders WHERE id = 1");
    main.sql(
        "ALTER TABLE orders ALTER COLUMN id TYPE BIGINT",
        "ALTER TABLE orders ALTER COLUMN shop TYPE BIGINT",
        "ALTER TABLE orders ALTER COLUMN price TYPE DECIMAL(20, 2)",
        "ALTER TABLE orders RENAME COLUMN price TO amount",
        "ALTER TABLE orders DROP COLUMN scrap",
        "INSERT INTO orders VALUES (5000000000, 6000000000, 123456789.5)");

    for (String merged : List.of(lake.merged(narrow, "main"), lake.merged("main", narrow))) {
      Spark spark = lake.spark(merged);
      assertThat(spark.rows("SELECT * FROM orders"))
          .containsExactlyInAnyOrder("2 1 2.50", "3 2 3.50", "5000000000 6000000000 123456789.50");
      assertThat(spark.rows("SELECT id FROM orders WHERE shop = 2 AND id = 3 AND amount > 3"))
          .containsExactly("3");
      spark.sql("DELETE FROM orders WHERE shop = 2");
      assertThat(spark.rows("SELECT id FROM orders WHERE shop < 3")).containsExactly("2");
    }
  }

  @LakeTest(on = Storage.DISK)
  void partitioningChangesBesideWrites(Lake lake) {
    Spark main = lake.spark("main");
    main.sql(
        """
        CREATE TABLE orders (id INT, region STRING, day DATE)
        TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')
        """);
    String rows =
        "INSERT INTO orders VALUES (%d, 'a', DATE '2026-03-01'), (%d, 'a', DATE '2026-03-01')";
    String byDay =
        lake.job(
            "ALTER TABLE orders ADD PARTITION FIELD months(day)",
            rows.formatted(1, 2),
            "DELETE FROM orders WHERE id = 1");
    // Its files are under a spec whose id, and whose field's id, the other branch has used too.
    String onceByRegion =
        lake.job(
            "ALTER TABLE orders ADD PARTITION FIELD region",
            rows.formatted(3, 4),
            "DELETE FROM orders WHERE id = 3",
            "ALTER TABLE orders DROP PARTITION FIELD region");
    String byRegion = lake.job("ALTER TABLE orders ADD PARTITION FIELD region");

    assertThat(lake.conflicts(byRegion, byDay)).containsExactly("partitioning");
    // Partitions of different specs count as overlapping.
    assertThat(lake.conflicts(byDay, onceByRegion)).containsExactly("partition-isolation");
    for (List<String> sides : List.of(List.of(byDay, onceByRegion), List.of(onceByRegion, byDay))) {
      String merged = lake.copy(sides.get(1));
      lake.client()
          .merge(MergeRequest.of(sides.get(0), merged).withIsolation(IsolationLevel.SNAPSHOT));
      Spark spark = lake.spark(merged);
      spark.sql(rows.formatted(5, 6));
      assertThat(spark.rows("SELECT id FROM orders WHERE region = 'a' AND day = '2026-03-01'"))
          .containsExactlyInAnyOrder("2", "4", "5", "6");
      assertThat(
              spark.rows(
                  "SELECT partition.region, partition.day_month, record_count FROM "
                      + spark.name("orders.partitions")))
          .containsExactlyInAnyOrder("a null 2", "null 674 4");
    }
  }
}
