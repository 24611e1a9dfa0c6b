package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.client.api.PolicyRequest;
import io.moraine.format.folder.FolderImport;
import io.moraine.format.folder.HiveFolder;
import io.moraine.format.folder.ImportRequest;
import io.moraine.format.folder.ImportResult;
import io.moraine.format.folder.SourceFolder;
import io.moraine.testkit.Exit;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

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
  void laterImportsLeaveTheTablesOwnChangesAlone() throws IOException {
    Path first = lake.parquet("p=1/a", "select 1 as id, 'one' as name, 0 as old");
    lake.parquet("p=2/a", "select 2 as id, 'two' as name, 0 as old");
    lake.imported(PARQUET);
    Files.setLastModifiedTime(first, FileTime.fromMillis(0));
    lake.assertUpToDate(PARQUET);
    lake.load("id,name,p\n20,mine,2\n", "--mode", "overwrite-partitions");
    lake.run("table alter a.t --rename name=label --drop old --partition-by none");
    lake.compact();
    lake.run("expire a.t --older-than 0");
    lake.assertUpToDate(PARQUET);

    Path third = lake.parquet("p=3/a", "select 3 as id, 'three' as name, 0 as old");
    lake.imported(PARQUET);
    assertThat(lake.rows()).containsExactly("id,label,p", "1,one,1", "20,mine,2", "3,three,3");
    lake.run("revert", lake.branch);
    assertThat(lake.rows()).hasSize(3);
    lake.imported(PARQUET);

    lake.parquet("p=3/a", "select 4 as id, 'THREE' as name, 0 as old");
    assertThat(lake.refusal(PARQUET, "--skip-unreadable")).contains("p=3/a: it has changed");
    Files.move(third, third.resolveSibling("b"));
    Path away = Files.move(first, lake.source.resolve("_away"));
    assertThat(lake.refusal(PARQUET))
        .contains("p=1/a: the source has removed it, and the table has rewritten or deleted it");
    lake.imported(PARQUET, "--forget-missing");
    lake.assertUpToDate(PARQUET);
    Files.move(away, first);
    lake.assertUpToDate(PARQUET);
    assertThat(lake.rows()).containsExactly("id,label,p", "1,one,1", "20,mine,2", "4,THREE,3");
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
  void noFileLandsTwiceThroughARaceOrAMerge() throws IOException {
    lake.parquet("p=1/a", "select 1 as id");
    lake.imported(PARQUET);
    lake.run("table alter a.t --key", "id, p");
    lake.run("branch rival");
    lake.run("branch loaded");
    lake.parquet("p=2/a", "select 2 as id");
    var rival =
        new FolderImport.Progress() {
          @Override
          public void footersRead(int done, int total) {}

          @Override
          public void committing() {
            lake.imported(PARQUET);
          }
        };

    ImportResult result;
    try (RESTCatalog catalog = lake.catalog();
        SourceFolder folder = SourceFolder.open(lake.source.toString(), Map.of())) {
      result =
          FolderImport.run(
              catalog,
              NAME,
              HiveFolder.read(folder, HiveFolder.PlainFolders.REFUSE),
              new ImportRequest(Map.of(), null, Set.of()),
              rival);
    }

    assertThat(result.hasChanges()).isFalse();
    assertThat(lake.rows()).containsExactly("id,p", "1,1", "2,2");
    lake.imported(PARQUET, "--ref", "rival");
    assertThat(lake.shell.run("merge rival --into", lake.branch).output())
        .contains("moraine.import.files");
    lake.load("id,p\n2,2\n", "--ref", "loaded");
    assertThat(lake.shell.run("merge loaded --into", lake.branch).output())
        .contains("Both sides added a row with the key id=2, p=2");
    lake.run("revert loaded --ref loaded");
    lake.load("id,p\n2,3\n", "--ref", "loaded");
    lake.run("merge --into loaded", lake.branch);
    assertThat(lake.imported(PARQUET, "--ref", "loaded")).contains("up to date");
    lake.parquet("p=4/a", "select null::int as id");
    assertThat(lake.refusal(PARQUET)).contains("it may have nulls in id, which the table requires");
  }

  @Test
  void collectionKeepsTheSourceAndWhatTheNextImportNeeds(@TempDir Path data) throws IOException {
    lake.parquet("p=1/a", "select 1 as id");
    lake.text("_SUCCESS", "");
    // Without a grace period, a collection would fail the writes of other tests.
    try (var own =
        MoraineServer.builder(data).flags("--allow-location", lake.source.toString()).start()) {
      lake.server = own;
      lake.branch = "main";
      lake.shell = new Shell(own.url(), data.resolve("state"));
      lake.imported(PARQUET);
      lake.parquet("p=1/b", "select 2 as id");
      Map<Path, String> before = states(lake.source);
      lake.imported(PARQUET);
      lake.compact();
      lake.run("expire a.t --older-than 0");
      lake.run("gc --retain 0 --grace 0");

      assertThat(ledgers(data)).hasSize(1);
      lake.assertUpToDate(PARQUET);
      assertThat(lake.rows()).containsExactly("id,p", "1,1", "2,1");
      lake.run("admin verify");
      lake.run("table drop a.t");
      lake.run("gc --retain 0 --grace 0");
      assertThat(ledgers(data)).isEmpty();
      assertThat(states(lake.source)).isEqualTo(before);
    }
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

  @Test
  void whatIcebergWouldMisreadIsRefusedByName() throws IOException {
    lake.parquet("a-good", "select 1 as id");
    lake.parquet("clash", "select 'one' as id");
    lake.parquet("unsigned", "select 4000000000::uinteger as n");
    lake.parquet("millis", "select timestamp_ms '2026-01-01 10:00:00' as ts");
    lake.parquet("interval", "select interval 1 day as span");
    lake.parquet("brotli", "select 2 as id", "COMPRESSION brotli");
    write("two-level", "optional group l (LIST) { repeated int32 array; }", Map.of(), row -> {});
    write("avro", "optional binary d (DECIMAL(9,2));", Map.of(), row -> {});
    write("enum", "optional binary e (ENUM);", Map.of(), row -> row.add("e", "RED"));
    write("repeated", "repeated int32 r;", Map.of(), row -> {});
    write("twins", "optional int32 a; optional int32 A;", Map.of(), row -> {});
    write(
        "julian",
        "optional int32 born (DATE);",
        Map.of("org.apache.spark.version", "2.4.8"),
        row -> row.add("born", -200_000));
    write(
        "julian-list",
        "optional group days (LIST) { repeated group list { optional int32 element (DATE); } }",
        Map.of("org.apache.spark.legacyDateTime", ""),
        row -> row.addGroup("days").addGroup("list").add("element", -200_000));
    write(
        "spark-3.0",
        "optional int32 born (DATE); optional int96 seen;",
        Map.of("org.apache.spark.version", "3.0.3"),
        row -> {});
    write(
        "gregorian",
        "optional int32 born (DATE);",
        Map.of("org.apache.spark.legacyINT96", ""),
        row -> row.add("born", -200_000));
    byte[] whole = Files.readAllBytes(lake.source.resolve("a-good"));
    Files.write(lake.source.resolve("cut"), Arrays.copyOf(whole, whole.length - 3));
    Files.createSymbolicLink(lake.source.resolve("link"), lake.source.resolve("a-good"));

    assertThat(lake.refusal(PARQUET))
        .contains(
            "13 files in",
            "avro: its column d holds decimals of varying length",
            "clash: its column id is string, and in the table it is int",
            "unsigned: its column n holds unsigned integers",
            "millis: its column ts holds timestamps in milliseconds",
            "interval: its column span is of Parquet's type INTERVAL",
            "brotli: it is compressed with BROTLI",
            "two-level: its column l is a list in the old two-level form",
            "repeated: its column r is a list in the old two-level form",
            "twins: it has two columns named A",
            "julian: its column born holds early dates",
            "julian-list: its column days.list.element holds early dates",
            "cut: it does not end as an unencrypted Parquet file does",
            "link: it is a link");
    assertThat(lake.imported(PARQUET, "--skip-unreadable")).contains("INT96 timestamps in Spark 2");
    assertThat(lake.rows())
        .containsExactly("id,e,born,seen", ",,,", ",,1422-06-03,", ",RED,,", "1,,,");
  }

  @Test
  void partitionValuesAreNeverGuessed() throws IOException {
    String folders = "at=2026-03-01 10%3A00%3A00/x=1.5/code=1e5/big=12345678901234567890123/";
    lake.parquet(folders + "k=7/a", "select timestamp_ns '2026-01-01 00:00:00.123456789' ns, 7 k");
    Path wrong = lake.parquet(folders + "k=8/a", "select 9 as k");
    assertThat(lake.refusal(PARQUET)).contains("at=2026-03-01 10:00:00 names no time zone");
    assertThat(lake.refusal(PARQUET, "--timezone", "Europe/Paris"))
        .contains("k=8/a: it stores the partition column k");
    Files.delete(wrong);

    assertThat(lake.imported(PARQUET, "--timezone", "Europe/Paris"))
        .contains("format version 3")
        .containsPattern("(?s)x +double.*code +string.*big +decimal\\(23, 0\\)");

    assertThat(lake.rows())
        .containsExactly(
            "ns,k,at,x,code,big",
            "2026-01-01T00:00:00.123456789,7,2026-03-01T09:00:00Z,1.5,1e5,12345678901234567890123");
    assertThat(lake.refusal(PARQUET, "--timezone", "UTC")).contains("Europe/Paris");
    lake.parquet(folders.replace("1.5", "many") + "k=7/a", "select 7 as k");
    assertThat(lake.refusal(PARQUET)).contains("'many' for x, which is not of the type double");
  }

  @Test
  void foldersThatAreNotOnePlainTableAreRefused() throws IOException {
    assertThat(lake.refusal(PARQUET)).contains("There are no files");
    lake.parquet("data/p=1/a", "select 1 as id");
    assertThat(lake.refusal(PARQUET)).contains("the folder data, which is not named KEY=VALUE");
    Path odd = lake.parquet("q=1/a", "select 2 as id");
    assertThat(lake.refusal(PARQUET, "--recursive")).contains("data/p=1/a by p, and q=1/a by q");
    Files.delete(odd);
    Map.of(
            "_delta_log/0.json", "a Delta Lake table",
            ".hoodie/hoodie.properties", "a Hudi table",
            "_spark_metadata/0", "a Spark stream",
            "metadata/v1.metadata.json", "an Iceberg table")
        .forEach(
            (marker, format) -> {
              Path file = lake.parquet(marker, "select 1");
              assertThat(lake.refusal(PARQUET, "--recursive")).contains(format);
              assertThat(
                      lake.shell.run("import parquet --table a.t", lake.source + "/data/p=1").err())
                  .contains(format);
              assertThat(file.toFile().delete() && file.getParent().toFile().delete()).isTrue();
            });
    Path hudi = lake.text("data/p=1/.hoodie_partition_metadata.parquet", "");
    assertThat(lake.refusal(PARQUET, "--recursive")).contains("a Hudi table");
    Files.delete(hudi);
    lake.load("id\n1\n");
    assertThat(lake.refusal(PARQUET, "--recursive")).contains("was not imported from a folder");
    lake.run("table drop a.t");
    lake.imported(PARQUET, "--recursive");
    assertThat(lake.shell.run("import parquet --table a.t", lake.source + "/data").err())
        .contains("has another source");
  }

  private void write(String key, String fields, Map<String, String> notes, Consumer<Group> fill)
      throws IOException {
    var schema = MessageTypeParser.parseMessageType("message m { " + fields + " }");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(lake.source.resolve(key)))
            .withConf(new PlainParquetConfiguration())
            .withType(schema)
            .withExtraMetaData(notes)
            .build()) {
      var row = new SimpleGroup(schema);
      fill.accept(row);
      writer.write(row);
    }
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

  private static List<Path> ledgers(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.getFileName().toString().startsWith("import-")).toList();
    }
  }

  private static Map<Path, String> states(Path folder) throws IOException {
    Map<Path, String> states = new TreeMap<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.toList()) {
        states.put(file, Files.size(file) + " " + Files.getLastModifiedTime(file));
      }
    }
    return states;
  }
}
