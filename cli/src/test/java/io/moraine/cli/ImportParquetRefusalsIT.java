package io.moraine.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The files, partitions and folders that {@code moraine import parquet} refuses. */
class ImportParquetRefusalsIT {
  private static final String PARQUET = "parquet";

  @RegisterExtension final ImportLake lake = new ImportLake();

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
}
