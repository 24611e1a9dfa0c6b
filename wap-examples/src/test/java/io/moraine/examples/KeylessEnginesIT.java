package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.testkit.ChildProcess;
import io.moraine.testkit.Exit;
import io.moraine.testkit.PackagedProgram;
import io.moraine.testkit.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/** Spark, PyIceberg and the CLI read and write with the access that the catalog gives them. */
class KeylessEnginesIT extends KeylessLake {
  @LakeTest(on = Storage.S3)
  void enginesWorkWithVendedCredentials(Lake lake) throws IOException {
    join(lake);
    enginesWork(VENDING);
  }

  @LakeTest(on = Storage.S3)
  void enginesWorkWithRemoteSigning(Lake lake) throws IOException {
    join(lake);
    enginesWork(SIGNING);
  }

  private void enginesWork(String mode) throws IOException {
    Map<String, String> planning = properties(reader, mode);
    planning.put("scan-planning-mode", "server");
    try (Spark writing = new Spark(properties(writer, mode), namespace);
        Spark reading = new Spark(planning, namespace)) {
      writing.sql(
          """
          CREATE TABLE orders PARTITIONED BY (shop)
          TBLPROPERTIES ('format-version' = '3', 'write.delete.mode' = 'merge-on-read')
          AS SELECT id, if(id < 3, 'a/b 100%', 'ü+=*') AS shop FROM range(1, 5, 1, 1)
          """,
          "DELETE FROM orders WHERE id = 2");
      // The task has written a file when it fails, and cannot remove it.
      assertThatThrownBy(
              () ->
                  writing.sql(
                      "INSERT INTO orders SELECT if(id < 9, id, raise_error('bad row')), 'x' FROM"
                          + " range(8, 10, 1, 1)"))
          .hasMessageContaining("bad row");

      assertThat(
              python(
                  mode,
                  """
                  orders = catalog.load_table((namespace, "orders"))
                  print(sorted(orders.scan().to_arrow()["id"].to_pylist()))
                  rows = pa.table({"id": [7], "shop": ["a/b 100% ü"]})
                  with catalog.create_table_transaction((namespace, "shops"), rows.schema) as staged:
                      with staged.update_spec() as spec:
                          spec.add_identity("shop")
                      staged.append(rows)
                  catalog.load_table((namespace, "shops")).append(rows)
                  catalog.properties["rest-scan-planning-enabled"] = "true"
                  print(catalog.load_table((namespace, "shops")).scan("id > 5").to_arrow()["id"].to_pylist())
                  """))
          .containsExactly("[1, 3, 4]", "[7, 7]");

      assertThat(reading.rows("SELECT * FROM orders ORDER BY id"))
          .containsExactly("1 a/b 100%", "3 ü+=*", "4 ü+=*");
      assertThat(reading.rows("SELECT id FROM orders WHERE shop = 'a/b 100%' LIMIT 1"))
          .containsExactly("1");
      assertThat(reading.rows("SELECT * FROM shops"))
          .containsExactly("7 a/b 100% ü", "7 a/b 100% ü");
    }
  }

  @LakeTest(on = Storage.S3)
  void theCliNeedsNoKeys(Lake lake) throws IOException {
    join(lake);
    moraine(
        writer,
        "load",
        namespace + ".cli",
        Files.writeString(folder.resolve("rows.csv"), "id\n1\n2\n").toString());

    assertThat(moraine(reader, "cat", namespace + ".cli", "--format", "csv"))
        .containsExactly("id", "1", "2");
  }

  private List<String> python(String mode, String code) {
    String prelude =
        """
        import os, sys
        import pyarrow as pa
        from pyiceberg.catalog import load_catalog
        uri, mode, namespace = sys.argv[1:]
        catalog = load_catalog("lake", uri=uri, token=os.environ["TOKEN"], **{"header.X-Iceberg-Access-Delegation": mode})
        """;
    String python = Programs.requirePython("pyiceberg", "pyarrow", "s3fs").toString();
    return lines(
        ChildProcess.run(
            List.of(python, "-c", prelude + code, server.icebergUrl().toString(), mode, namespace),
            Map.of("TOKEN", writer, "FSSPEC_S3_SKIP_INSTANCE_CACHE", "1")));
  }

  private List<String> moraine(String token, String... arguments) {
    List<String> command = PackagedProgram.CLI.command();
    command.addAll(List.of(arguments));
    return lines(
        ChildProcess.run(
            command,
            Map.of(
                "MORAINE_URL",
                server.url().toString(),
                "MORAINE_REF",
                "main",
                "MORAINE_TOKEN",
                token)));
  }

  private static List<String> lines(Exit exit) {
    assertThat(exit.code()).as(exit.output()).isZero();
    return exit.out().lines().toList();
  }
}
