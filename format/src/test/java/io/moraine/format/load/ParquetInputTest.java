package io.moraine.format.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.rows.DataException;
import io.moraine.format.value.DecimalMark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetInputTest {
  private static final String MAP =
      "optional group m (MAP) { repeated group key_value (MAP_KEY_VALUE) {"
          + " required binary key (STRING); optional int32 value (INTEGER(32,false)); } }";

  @TempDir Path folder;

  @Test
  void typesThatIcebergLacksKeepTheirValues() throws IOException {
    Path file =
        parquet(
            """
            required int32 small (INTEGER(32,false)) = 7;
            required int64 Big (INTEGER(64,false)) = 1;
            optional int64 millis (TIMESTAMP(MILLIS,true));
            optional int64 nanos (TIMESTAMP(NANOS,false));
            optional int96 spark;
            optional int32 clock (TIME(MILLIS,false));
            optional int64 fine (TIME(NANOS,false));
            optional group old (LIST) { repeated int32 array (INTEGER(32,false)); }
            """,
            row -> {
              row.append("small", -1)
                  .append("Big", -1L)
                  .append("millis", 1000L)
                  .append("nanos", 2_000_000_000L);
              row.append("spark", new NanoTime(2_440_589, 0))
                  .append("clock", 3000)
                  .append("fine", 4_000_000_000L);
              row.addGroup("old").append("array", 1).append("array", -2);
            });
    Loads loads = new Loads(folder);

    loads.load(loads.write("packed.gz", Loads.gzip(Files.readAllBytes(file))));

    assertThat(loads.schema())
        .isEqualTo(
            "small: long, Big: decimal(20, 0), millis: timestamptz, nanos: timestamp, spark:"
                + " timestamptz, clock: time, fine: time, old: list<long>");
    assertThat(loads.rows())
        .containsExactly(
            "4294967295|18446744073709551615|1970-01-01T00:00:01Z|1970-01-01T00:00:02|1970-01-02T00:00:00Z|00:00:03|00:00:04|[1,4294967294]");
  }

  @Test
  void listsOfOlderWritersKeepTheirRows() throws IOException {
    Path file =
        parquet(
            """
            optional group ints (LIST) { repeated int32 array; }
            optional group pairs (LIST) { repeated group array { required int32 a; } }
            optional group deep (LIST) { repeated group array (LIST) { repeated int32 array; } }
            repeated int32 bare;
            """
                + MAP,
            List.of(
                row -> {
                  row.addGroup("ints").append("array", 1).append("array", 2);
                  row.addGroup("pairs").addGroup("array").append("a", 3);
                  Group deep = row.addGroup("deep");
                  deep.addGroup("array").append("array", 4).append("array", 5);
                  deep.addGroup("array");
                  row.append("bare", 6).append("bare", 7);
                  row.addGroup("m").addGroup("key_value").append("key", "k");
                },
                row -> List.of("ints", "pairs", "deep", "m").forEach(row::addGroup),
                row -> {},
                row -> row.addGroup("ints").append("array", 8)));
    Loads loads = new Loads(folder);
    loads.load(file);
    assertThat(loads.rows())
        .containsExactly(
            "[1,2]|[{'a':3}]|[[4,5],[]]|[6,7]|{'k':null}",
            "[]|[]|[]|[]|{}",
            "null|null|null|[]|null",
            "[8]|null|null|[]|null");
  }

  @Test
  void uuidsAndMapsKeepTheirTypes() throws IOException {
    Path file =
        parquet(
            "optional fixed_len_byte_array(16) id (UUID);" + MAP,
            row -> {
              row.append("id", Binary.fromConstantByteArray(UUIDUtil.convert(new UUID(0, 5))));
              Group map = row.addGroup("m");
              map.addGroup("key_value").append("key", "é\ufffd").append("value", -1);
              map.addGroup("key_value").append("key", "b");
            });
    Loads loads = new Loads(folder);
    loads.load(file);
    assertThat(loads.schema()).isEqualTo("id: uuid, m: map<string, long>");
    assertThat(loads.rows())
        .containsExactly("00000000-0000-0000-0000-000000000005|{'é\ufffd':4294967295,'b':null}");
  }

  @Test
  void whatIcebergsReaderWouldChangeIsRefused() throws IOException {
    Path latin =
        parquet(
            "optional binary name (STRING);",
            row -> row.append("name", Binary.fromConstantByteArray(new byte[] {(byte) 0xe9})));
    Path far =
        parquet("optional int64 at (TIMESTAMP(MILLIS,true));", row -> row.append("at", 1L << 62));
    Path twice =
        parquet(
            MAP,
            row -> {
              Group map = row.addGroup("m");
              map.addGroup("key_value").append("key", "a").append("value", 1);
              map.addGroup("key_value").append("key", "a").append("value", 2);
            });
    Loads loads = new Loads(folder);
    assertThat(loads.refusal(() -> loads.load(latin))).contains("row 1, column name", "UTF-8");
    assertThat(loads.refusal(() -> loads.load(far))).contains("column at", "out of the range");
    assertThat(loads.refusal(() -> loads.load(twice)))
        .contains("column m: a map has one key twice");
  }

  @Test
  void aStringThatIsEitherOfTwoNumbersIsRefused() throws IOException {
    Loads loads = new Loads(folder).create("price: decimal(9,3)");
    Path file = parquet("optional binary price (STRING);", row -> row.append("price", "1,234"));
    assertThat(loads.refusal(() -> loads.load(file))).contains("'1,234' can have", "--decimal");
    loads.mark = DecimalMark.COMMA;
    loads.load(file);
    assertThat(loads.rows()).containsExactly("1.234");
  }

  @Test
  void theEarliestNanosecondFits() throws IOException {
    Loads loads = new Loads(folder);
    loads.properties = Map.of("format-version", "3");
    loads.types = Map.of("at", "timestamp_ns");
    loads.load(
        parquet(
            "optional int64 at (TIMESTAMP(NANOS,false));",
            row -> row.append("at", Long.MIN_VALUE + 1)));
    assertThat(loads.rows()).containsExactly("1677-09-21T00:12:43.145224193");
  }

  @Test
  void valuesFitATablesOtherTypesOnlyExactly() throws IOException {
    String columns = "optional int64 id; optional double price; optional binary name;";
    Loads loads = new Loads(folder).create("name: string, price: decimal(9,2), id: int");
    loads.load(
        parquet(columns, row -> row.append("id", 5L).append("price", 0.1).append("name", "é")));
    assertThat(loads.rows()).containsExactly("é|0.10|5");

    Path tooFine = parquet(columns, row -> row.append("price", 0.125));
    assertThat(loads.refusal(() -> loads.load(tooFine)))
        .contains("row 1, column price: '0.125' has more decimal places");
  }

  @Test
  void filesThatDisagreeAreWidenedOrRefused() throws IOException {
    Path narrow = parquet("optional int32 id;", row -> row.append("id", 1));
    Path wide = parquet("optional int64 id;", row -> row.append("id", 2L));
    Path other = parquet("optional boolean id;", row -> row.append("id", true));
    Loads loads = new Loads(folder);
    assertThat(loads.refusal(() -> loads.load(narrow, other)))
        .contains("Column id is int in", "--type");

    loads.load(narrow, wide);
    assertThat(loads.schema()).isEqualTo("id: long");
  }

  @Test
  void damageAnywhereIsReportedOrHarmless() throws IOException {
    byte[] whole =
        Files.readAllBytes(
            parquet("optional binary name (STRING);", row -> row.append("name", "abc")));
    int refused = 0;
    for (int at = 0; at < whole.length; at += 3) {
      byte[] damaged = whole.clone();
      damaged[at] ^= 0x55;
      Loads loads = new Loads(folder);
      try {
        loads.load(loads.write("damaged.parquet", damaged));
        assertThat(loads.rows()).as("byte %d", at).containsExactly("abc");
      } catch (DataException e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(20);
  }

  private Path parquet(String columns, Consumer<Group> fill) throws IOException {
    return parquet(columns, List.of(fill));
  }

  private Path parquet(String columns, List<Consumer<Group>> rows) throws IOException {
    var schema = MessageTypeParser.parseMessageType("message m {" + columns + "}");
    Path file = folder.resolve(UUID.randomUUID() + ".parquet");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema).build()) {
      for (Consumer<Group> fill : rows) {
        Group row = new SimpleGroup(schema);
        fill.accept(row);
        writer.write(row);
      }
    }
    return file;
  }
}
