package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.client.api.PolicyRequest;
import io.moraine.testkit.Exit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code moraine import parquet}, on files that DuckDB and Parquet's own library wrote. */
class ImportParquetIT {
  private static final String PARQUET = "parquet";
  private static final TableIdentifier NAME = TableIdentifier.of("a", "t");

  @RegisterExtension final ImportLake lake = new ImportLake();

  @Test
  void transcript() throws IOException {
    Path elsewhere = lake.source.getParent().getParent();
    lake.parquet("month=01/a.parquet", "select 1 as id");
    lake.parquet("month=02/a.parquet", "select 2 as id");
    lake.text("month=02/notes.txt", "not Parquet");
    lake.shell.run("import parquet --table a.t", elsewhere.toString());
    lake.shell.run("import parquet --table a.t", lake.source + "/nowhere");
    lake.importing(PARQUET, "--type", "id=long");
    lake.importing(PARQUET);
    lake.importing(PARQUET, "--skip-unreadable", "--dry-run");
    lake.importing(PARQUET, "--skip-unreadable", "--type", "month=string");
    Files.delete(lake.source.resolve("month=02/notes.txt"));
    lake.importing(PARQUET);
    Files.delete(lake.source.resolve("month=01/a.parquet"));
    lake.parquet("month=03/a.parquet", "select 3::bigint as id, 'x' as note");
    lake.importing(PARQUET, "-m", "March");
    lake.importing("delta");
    lake.shell.run("log --oneline");

    Transcripts.check(
        "import-parquet",
        lake.shell
            .transcript()
            .replaceAll("/\\S*/sources/transcript", "<folder>")
            .replaceAll("/\\S*/imports/<uuid>", "<elsewhere>")
            // Other tests' branches may still stand at the first commit.
            .replaceAll("\\(.*main.*\\) Create the catalog", "(main) Create the catalog")
            .replaceAll("\\d+ B\\b", "<size>"));
  }

  @Test
  void everyReaderGivesTheRowsOfAHiveFolder() throws IOException {
    lake.parquet(
        "",
        """
        select * from (values
          (1, 1.50::decimal(9,2), 'a/b=c 100% ''x''', date '2026-01-02', 5000000000),
          (2, -7.25, 'Zoë+*?', date '2026-01-03', 1),
          (3, 0, 'Zoë+*?', date '2026-01-03', 1)) t(id, amount, city, day, n)
        """,
        "PARTITION_BY (city, day, n)");
    String none = "__HIVE_DEFAULT_PARTITION__";
    lake.parquet("city=%1$s/day=%1$s/n=%1$s/x".formatted(none), "select 4 as \"ID\", true as ok");
    for (String hidden : List.of("_SUCCESS", ".x.crc", "_temporary/0/y.parquet", "n_$folder$")) {
      lake.text(hidden, "junk");
    }
    String before = lake.head();

    JsonNode report = lake.shell.json("import parquet --table a.t " + lake.source);

    assertThat(report.get("commit").asText()).isEqualTo(lake.head());
    assertThat(lake.server.client().commit(lake.branch + "~1").id()).isEqualTo(before);
    assertThat(report.get("newColumns").toString().replace('"', '\''))
        .isEqualTo(
            "{'id':'int','amount':'decimal(12,"
                + " 2)','ok':'boolean','city':'string','day':'date','n':'long'}");
    List<String> rows =
        List.of(
            "id,amount,ok,city,day,n",
            "1,1.50,,a/b=c 100% 'x',2026-01-02,5000000000",
            "2,-7.25,,Zoë+*?,2026-01-03,1",
            "3,0.00,,Zoë+*?,2026-01-03,1",
            "4,,true,,,");
    assertThat(lake.rows()).isEqualTo(rows);
    assertThat(lake.rowsOnTheServer()).hasSize(4).anyMatch(row -> row.contains("100%"));
    assertThat(lake.run("cat a.t --format csv --where", "amount < 0 or day is null").lines())
        .containsExactly(rows.get(0), rows.get(2), rows.get(4));
    assertThat(lake.run("sql --format csv", "select sum(id) from a.t where n = 1")).endsWith("5\n");
    try (RESTCatalog catalog = lake.catalog()) {
      Table table = catalog.loadTable(NAME);
      assertThat(table.location()).doesNotContain(lake.source.toString());
      DataFile file = dataFile(table, "city=Zo");
      assertThat(file.location()).startsWith("file://" + lake.source);
      assertThat(
              Conversions.<Integer>fromByteBuffer(
                  Types.IntegerType.get(), file.lowerBounds().get(1)))
          .isEqualTo(2);
      assertThat(
              Conversions.<Integer>fromByteBuffer(
                  Types.IntegerType.get(), file.upperBounds().get(1)))
          .isEqualTo(3);
      assertThat(file.nullValueCounts()).containsEntry(1, 0L);
    }

    lake.server.client().createBranch("audited", before);
    lake.server
        .client()
        .policies()
        .apply(
            PolicyRequest.of(
                """
                branches:
                  audited:
                    checks:
                      - {name: cities, table: a.t, not-null: [city]}
                      - {name: days, table: a.t, unique: [day, n]}
                """));
    Exit audit = lake.shell.run("audit --into audited", lake.branch);
    assertThat(audit.code()).isEqualTo(4);
    assertThat(audit.output()).containsPattern("cities .*1 row").containsPattern("days .*2 rows");

    String imported = lake.head();
    lake.compact();
    assertThat(lake.head()).isNotEqualTo(imported);
    assertThat(lake.rows()).isEqualTo(rows);
    lake.load(String.join("\n", rows).replace("3,0.00", "3,9.00"), "--mode", "overwrite");
    assertThat(lake.run("diff --table a.t --rows --key id --stat", imported, lake.branch))
        .isEqualTo("a.t  1 row changed\n");
  }

  @Test
  void noRowHidesBehindBoundsOrASecondName() throws IOException {
    lake.parquet("p=1.5/a", "select 1 as amount, 2::float as f, 3::double as d");
    lake.imported(PARQUET);
    try (RESTCatalog catalog = lake.catalog()) {
      DataFile file = dataFile(catalog.loadTable(NAME), "p=1.5");
      // A footer does not tell whether f and d hold NaN.
      assertThat(file.lowerBounds()).containsOnlyKeys(1, 4);
      assertThat(file.upperBounds()).containsOnlyKeys(1, 4);
    }

    lake.run("table alter a.t --rename amount=total");
    lake.parquet("p=1.5/b", "select 2 as amount, 3 as total");
    assertThat(lake.refusal(PARQUET))
        .contains("b: its columns amount and total are both names of the table's total");
  }

  @Test
  void filesKeepTheirFieldIds() {
    String row = "select %d as id, {'x': 'in', 'y': [1, null]} as s, map {'k': 1.5::double} as m";
    String ids =
        "FIELD_IDS {id: 7, s: {__duckdb_field_id: 3, x: 9, y: {__duckdb_field_id: 4, element: 20}},"
            + " m: {__duckdb_field_id: 5, key: 11, value: 12}}";
    lake.parquet("p=1/a", row.formatted(1), ids);
    lake.parquet("p=1/b", row.formatted(2));
    lake.parquet("p=1/c", "select 3 as id", "FIELD_IDS {id: 8}");
    lake.parquet("p=1/d", "select 4 as other", "FIELD_IDS {other: 9}");
    lake.parquet("p=1/e", "select 5 as id, 0 as bare", "FIELD_IDS {id: 7}");
    lake.parquet("p=1/f", "select 6 as id, {'z': 1, 'x': 'out'} as s");

    assertThat(lake.imported(PARQUET, "--skip-unreadable"))
        .contains(
            "p=1/c: its column id has the field id 8, and in the table it has 7",
            "p=1/d: the field id 9 would stand for both x and other",
            "p=1/e: it has field ids, but none for bare");

    assertThat(lake.rows()).hasSize(4);
    assertThat(lake.run("cat a.t --format jsonl").replace('"', '\'').lines())
        .containsExactly(
            "{'id':1,'s':{'x':'in','y':[1,null],'z':null},'m':{'k':1.5},'p':1}",
            "{'id':2,'s':{'x':'in','y':[1,null],'z':null},'m':{'k':1.5},'p':1}",
            "{'id':6,'s':{'x':'out','y':null,'z':1},'m':null,'p':1}");
  }

  private static DataFile dataFile(Table table, String part) throws IOException {
    try (var tasks = table.newScan().includeColumnStats().planFiles()) {
      for (var task : tasks) {
        if (task.file().location().contains(part)) {
          return task.file();
        }
      }
    }
    throw new AssertionError("No file of " + part);
  }
}
