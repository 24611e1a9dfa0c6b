package io.moraine.format.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.rows.DataException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.function.Consumer;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParquetInputTest {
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
    var schema = MessageTypeParser.parseMessageType("message m {" + columns + "}");
    Path file = folder.resolve(UUID.randomUUID() + ".parquet");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema).build()) {
      Group row = new SimpleGroup(schema);
      fill.accept(row);
      writer.write(row);
    }
    return file;
  }
}
