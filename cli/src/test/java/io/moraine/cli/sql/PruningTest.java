package io.moraine.cli.sql;

import static io.moraine.cli.sql.Readers.cat;
import static io.moraine.cli.sql.Readers.sql;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.scan.RowScan;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts what is read of a table with a file for each of four days, whose ids are 1000 apart. */
class PruningTest {
  private static final int ROWS_PER_DAY = 1000;
  private static final CountingFileIO IO = new CountingFileIO();
  private static Table table;

  @BeforeAll
  static void writeTable(@TempDir Path folder) {
    var schema =
        new Schema(
            optional(1, "id", Types.LongType.get()),
            optional(2, "ts", Types.TimestampType.withZone()),
            optional(3, "name", Types.StringType.get()),
            optional(4, "price", Types.DecimalType.of(30, 2)),
            optional(5, "st", Types.StructType.of(optional(7, "n", Types.IntegerType.get()))),
            optional(6, "payload", Types.BinaryType.get()));
    TableWriter writer = TableWriter.create(folder, IO, schema, 2);
    table = writer.table();
    table.updateSpec().addField(Expressions.day("ts")).commit();
    var random = new Random(1);
    for (int day = 0; day < 4; day++) {
      List<Record> rows = new ArrayList<>();
      for (int n = 0; n < ROWS_PER_DAY; n++) {
        // Iceberg fetches a file of under a mebibyte whole.
        byte[] payload = new byte[1100];
        random.nextBytes(payload);
        rows.add(
            writer.row(
                (long) day * ROWS_PER_DAY + n,
                OffsetDateTime.parse("2026-01-01T12:00Z").plusDays(day),
                day == 3 ? null : "day" + day + "ÿ",
                BigDecimal.valueOf(-day * 100L, 2),
                TableWriter.record(table.schema().findType("st").asStructType(), day),
                ByteBuffer.wrap(payload)));
      }
      writer.append(FileFormat.PARQUET, rows);
    }
  }

  @BeforeEach
  void forgetReads() {
    IO.takeReads();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          FROM a.t                                                              | 4000 | 4
          FROM a.t WHERE ts >= '2026-01-04'                                     | 1000 | 1
          FROM a.t WHERE ts < now() - INTERVAL 1000 YEAR                        |    0 | 0
          FROM a.t WHERE id IN (5, 3005)                                        |    2 | 2
          FROM a.t WHERE id = 5 OR name = 'day2ÿ'                               | 1001 | 2
          FROM a.t WHERE name LIKE 'day1%'                                      | 1000 | 1
          FROM a.t WHERE name LIKE 'day1ÿ%'                                     | 1000 | 1
          FROM a.t WHERE name IS NULL                                           | 1000 | 1
          FROM a.t WHERE price < -2.5                                           | 1000 | 1
          FROM a.t WHERE st.n = 2                                               | 1000 | 1
          FROM a.t WHERE upper(name) = 'DAY1Ÿ'                                  | 1000 | 4
          FROM a.t WHERE name COLLATE nocase = 'DAY1ÿ'                          | 1000 | 4
          FROM a.t WHERE id::VARCHAR < '1'                                      |    1 | 4
          WITH x AS (FROM a.t) FROM x WHERE id < 10                             |   10 | 1
          FROM a.t x JOIN a.t y ON x.id + 1000 = y.id WHERE x.id < 9 AND y.id < 2000 | 9 | 2
          FROM a.t x ANTI JOIN (FROM a.t WHERE id > 2) y USING (id)             |    3 | 4
          FROM a.t x LEFT JOIN a.t y ON x.id = y.id + 1 WHERE y.id IS NULL      |    1 | 4
          FROM (FROM a.t ORDER BY id DESC LIMIT 5) WHERE id < 3998              |    3 | 4
          FROM a.t QUALIFY row_number() OVER (ORDER BY id DESC) = 1             |    1 | 4
          FROM a.t LIMIT 5                                                      |    5 | 1
          FROM a.t LIMIT 5 OFFSET 998                                           |    5 | 2
          FROM a.t WHERE id % 1000 = 7 LIMIT 3                                  |    3 | 4
          FROM a.t WHERE false                                                  |    0 | 0
          """)
  void sqlReadsOnlyFilesThatMayMatter(String from, int rows, int files) {
    String query =
        from.startsWith("WITH")
            ? from.replace(") FROM", ") SELECT id FROM")
            : "SELECT COLUMNS('^id$') " + from;

    assertThat(sql(table, query)).hasSize(rows);
    assertThat(IO.takeReads()).hasSize(files);
  }

  @Test
  void aCountAndADescriptionReadNoFile() {
    assertThat(sql(table, "SELECT count(*) n FROM a.t")).containsExactly("{\"n\":4000}");
    assertThat(sql(table, "DESCRIBE a.t")).hasSize(6);
    assertThat(IO.takeReads()).isEmpty();
  }

  @Test
  void aWrongQueryReadsNoFile() {
    assertThatThrownBy(() -> sql(table, "SELECT nmae FROM a.t")).hasMessageContaining("nmae");
    assertThat(IO.takeReads()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT sum(id) n FROM a.t",
        "WITH x AS (FROM a.t) SELECT sum(id) n FROM x",
        "SELECT sum(id) n FROM (FROM a.t) x JOIN a.t y USING (id)"
      })
  void sqlFetchesOnlyTheColumnsItUses(String query) {
    assertThat(sql(table, query)).containsExactly("{\"n\":7998000}");
    assertThat(IO.takeReads().values()).hasSize(4).allMatch(bytes -> bytes < 50_000);
  }

  @Test
  void aWideColumnIsFetchedWhenUsed() {
    assertThat(sql(table, "SELECT count(DISTINCT payload) n FROM a.t"))
        .containsExactly("{\"n\":4000}");
    assertThat(IO.takeReads().values()).hasSize(4).allMatch(bytes -> bytes > 1_000_000);
  }

  @Test
  void catReadsOnlyTheFilesAndColumnsItNeeds() {
    assertThat(cat(table, "ts >= '2026-01-03' AND NOT id > 2000", "name"))
        .containsExactly("{\"name\":\"day2ÿ\"}");
    assertThat(IO.takeReads().values()).hasSize(1).allMatch(bytes -> bytes < 50_000);
  }

  @Test
  void catStopsAtItsLimitAndStartsWithTheOldestFile() {
    try (Stream<Record> rows = RowScan.of(table).first(1001).rows()) {
      assertThat(rows.map(row -> row.get(0, Long.class))).isSorted().hasSize(1001).startsWith(0L);
    }
    assertThat(IO.takeReads()).hasSize(2);
  }
}
