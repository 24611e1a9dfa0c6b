package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.ReplacedRows;
import java.util.List;
import java.util.stream.Stream;

/** PyIceberg writes on both sides of a merge, and reads and writes the result. */
class PyIcebergMergeIT {
  @LakeTest
  void eachSideAddsAColumnAndWritesToIt(Lake lake) {
    PyIceberg python = lake.pyIceberg();
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE people AS SELECT 1L AS id, named_struct('city', 'a') AS home");
    String email = lake.branch("email");
    String phone = lake.branch("phone");
    String twin = lake.branch("twin");

    List<String> refusal =
        python.script(
            "main",
            """
            from pyiceberg.exceptions import CommitFailedException
            from pyiceberg.types import StringType
            def add(table, column, field):
                with table.update_schema() as schema:
                    schema.add_column(column, StringType()).add_column(("home", field), StringType())
            def append(table, **row):
                table.append(pa.Table.from_pylist([row], table.schema().as_arrow()))
            one, other = load_at("%s", "people"), load_at("%s", "people")
            add(one, "email", "zip")
            append(one, id=2, home={"zip": "z"}, email="e")
            try:
                add(other, "phone", "street")
            except CommitFailedException as refusal:
                print(refusal)
            add(other.refresh(), "phone", "street")
            append(other, id=3, home={"street": "s"}, phone="p")
            add(load_at("%s", "people"), "phone", "street")
            """
                .formatted(email, phone, twin));
    assertThat(refusal).singleElement().asString().contains("a column on another branch");

    lake.publish(email);
    // The same columns under other ids, which give way because nothing was written to them.
    lake.publish(twin);
    lake.publish(phone);

    String[] expected = {"1 a - - - -", "2 - z - e -", "3 - - s - p", "4 - - - f q"};
    assertThat(
            python.script(
                "main",
                """
                people = load("people")
                row = {"id": 4, "home": {}, "email": "f", "phone": "q"}
                people.append(pa.Table.from_pylist([row], people.schema().as_arrow()))
                for row in people.scan().to_arrow().flatten().to_pylist():
                    print(*(value or "-" for value in row.values()))
                """))
        .containsExactlyInAnyOrder(expected);
    assertThat(main.rows("SELECT id, home.*, email, phone FROM people"))
        .map(row -> row.replace("null", "-"))
        .containsExactlyInAnyOrder(expected);
  }

  @LakeTest(on = Storage.DISK)
  void importedFilesKeepTheirNewColumns(Lake lake) {
    PyIceberg python = lake.pyIceberg();
    Spark main = lake.spark("main");
    main.sql("CREATE TABLE people (id BIGINT, home STRUCT<city: STRING>)");
    Stream.of("email", "phone").forEach(lake::branch);
    python.script(
        "main",
        """
        import pyarrow.parquet as pq
        for id, column in enumerate(["email", "phone"]):
            people = load_at(f"{namespace}/{column}", "people")
            rows = pa.Table.from_pylist([{"id": id, "home": {"city": "a"}, column: column}])
            people.update_schema().union_by_name(rows.schema).commit()
            # These files have no field ids, and are read through the table's name mapping.
            path = f"{people.location()}/{column}.parquet"
            pq.write_table(rows, path)
            people.add_files([path])
        """);

    lake.publish(lake.namespace() + "/email");
    lake.publish(lake.namespace() + "/phone");

    assertThat(main.rows("SELECT id, home.city, email, phone FROM people"))
        .containsExactlyInAnyOrder("0 a email null", "1 a null phone");
  }

  @LakeTest(on = Storage.DISK)
  void overwritesUpsertsAndDeletes(Lake lake) {
    PyIceberg python = lake.pyIceberg();
    Spark main = lake.spark("main");
    main.sql(
        "CREATE TABLE orders (id BIGINT, day STRING, cents BIGINT) PARTITIONED BY (day)",
        "INSERT INTO orders VALUES (1, 'mon', 1), (2, 'mon', 2), (3, 'tue', 3)");
    Stream.of("append", "delete", "upsert", "overwrite", "dynamic", "tue", "wed", "wed-again")
        .forEach(lake::branch);
    python.script(
        "main",
        """
        def on(job): return load_at(f"{namespace}/{job}", "orders")
        def row(id, day): return pa.table({"id": [id], "day": [day], "cents": [0]})
        on("append").append(row(4, "mon"))
        on("delete").delete("id = 1")
        on("upsert").upsert(row(2, "mon"), join_cols=["id"])
        on("overwrite").overwrite(row(5, "mon"), "day = 'mon'")
        on("dynamic").dynamic_partition_overwrite(row(6, "mon"))
        on("tue").overwrite(row(7, "tue"), "day = 'tue'")
        on("wed").overwrite(row(8, "wed"), "day = 'wed'")
        on("wed-again").overwrite(row(9, "wed"), "day = 'wed'")
        """);
    String job = lake.namespace() + "/";
    List<String> base = Orders.rows(main, "main");

    for (String update : List.of("upsert", "overwrite", "dynamic")) {
      for (List<String> rival :
          List.of(List.of("append", "partition-isolation"), List.of("delete", "file"))) {
        assertThat(lake.conflicts(job + update, job + rival.get(0))).containsExactly(rival.get(1));
        assertThat(lake.conflicts(job + rival.get(0), job + update)).containsExactly(rival.get(1));
      }
      assertThat(Orders.rows(main, lake.merged(job + update, job + "tue")))
          .containsExactlyInAnyOrderElementsOf(
              Orders.combine(
                  base, Orders.rows(main, job + update), Orders.rows(main, job + "tue")));
    }
    Stream.of("append", "delete", "tue", "wed").forEach(name -> lake.publish(job + name));
    assertThat(
            lake.conflicts(
                MergeRequest.of(job + "wed-again", "main")
                    .withReplaced(new ReplacedRows(lake.namespace() + ".orders", "day = 'wed'"))))
        .containsExactly("replaces");

    assertThat(
            python.script(
                "main",
                """
                orders = load("orders")
                orders.upsert(pa.table({"id": [7], "day": ["tue"], "cents": [70]}), join_cols=["id"])
                orders.delete("id = 8")
                show(orders.scan())
                print(orders.current_snapshot().summary["total-records"])
                """))
        .containsExactlyInAnyOrder("2 mon 2", "4 mon 0", "7 tue 70", "3");
  }

  @LakeTest(on = Storage.DISK)
  void readsAndWritesWhatSparkMerged(Lake lake) {
    PyIceberg python = lake.pyIceberg();
    Spark main = lake.spark("main");
    String merged = "";
    for (int version : List.of(3, 2)) {
      new Orders(version, Orders.MERGE_ON_READ, true).create(main);
      String branch = lake.job(Job.MERGE.north(lake), Job.DELETE.north(lake));
      main.sql(Job.UPDATE.south(lake));
      lake.publish(branch);
      merged = version == 3 ? lake.head("main") : merged;
    }
    List<String> expected = Orders.rows(main, "main");

    List<String> read =
        python.script(
            "main",
            """
            show(load("orders@%s").scan())
            orders = load("orders")
            show(orders.scan())
            orders.delete("id = 7")
            row = {"id": 7, "region": "north", "cents": 700}
            orders.append(pa.Table.from_pylist([row], orders.schema().as_arrow()))
            """
                .formatted(merged));

    assertThat(read)
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(expected.stream(), expected.stream()).toList());
    assertThat(Orders.rows(main, "main")).containsExactlyInAnyOrderElementsOf(expected);
  }
}
