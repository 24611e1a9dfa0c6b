package io.moraine.cli.sql;

import static io.moraine.cli.sql.Readers.sql;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.cli.command.Failure;
import io.moraine.format.storage.EngineFileIO;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Names, result types and refusals. Each name is a table whose one row holds that name. */
class SqlEngineTest {
  @TempDir Path folder;
  private final Map<List<String>, Table> tables = new HashMap<>();
  private final SqlEngine engine =
      new SqlEngine(this::table, SqlEngine.LocalFiles.READABLE, status -> {});

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT a.t.name FROM a.t; -- the end                   | a/t
          FROM a.b.t                                             | a/b/t
          FROM "a.b.c"."t@main.1"                                | a/b/c/t@main.1
          FROM "`v1.2`"."it's ""t""\"                            | v1.2/it's \\"t\\"
          /* é😀 */ FROM temp.t                                  | temp/t
          FROM "system".t SEMI JOIN main.t m ON true             | system/t
          FROM memory.main.t SEMI JOIN main.t m ON true          | memory/main/t
          WITH t AS (FROM b.t) FROM t SEMI JOIN a.t x ON true    | b/t
          WITH t AS (FROM b.t) FROM a.t                          | a/t
          SELECT (SELECT max(name) FROM a.t) AS name             | a/t
          SELECT min AS name FROM (SUMMARIZE a.t)                | a/t
          """)
  void aNameReachesItsTable(String query, String name) {
    assertThat(sql(engine, query)).containsExactly("{\"name\":\"" + name + "\"}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          sum(9223372036854775807) FROM range(2)       | 18446744073709551614
          -1.50::DECIMAL(38,3)                         | -1.500
          [1::UTINYINT, NULL]::UTINYINT[2]             | [1,null]
          ['nan'::DOUBLE, '-inf', 0.1]                 | ["NaN","-Infinity",0.1]
          {'a, "b)': DATE '1500-03-01', 'time': ['a'::BLOB, '']} | {"a, \\"b)":"1500-03-01","time":["YQ==",""]}
          (1.5::DECIMAL(2,1), TIMESTAMPTZ '2026-03-08 02:30:00+01') | {"v1":1.5,"v2":"2026-03-08T01:30:00Z"}
          MAP {1: TIMESTAMP '0044-03-15 (BC) 12:00:00'} | {"1":"-0043-03-15T12:00:00"}
          '1969-12-31 23:59:59.999999999'::TIMESTAMP_NS | "1969-12-31T23:59:59.999999999"
          [INTERVAL 3 DAY]                             | ["3 days"]
          ['a)'::ENUM('a)', 'b,''')]                   | ["a)"]
          '{"b": 1.10, "a": null}'::JSON               | {"b": 1.10, "a": null}
          {'a': 1}::VARIANT                            | {"a":1}
          [NULL]                                       | [null]
          current_setting('TimeZone')                  | "UTC"
          """)
  void valuesArriveIntact(String select, String json) {
    assertThat(sql(engine, "FROM (SELECT " + select + ") t(x)"))
        .containsExactly("{\"x\":" + json + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          DELETE FROM a.t                              | Only a query can run here
          COPY a.t TO 'copy.csv'                       | Only a query can run here
          SELECT 1; CREATE TABLE x (i INT)             | Only a query can run here
          SELECT 1; SELECT 2                           | There are 2 statements
          -- nothing                                   | The query is empty
          SELECT {'b': 4} s, 5 "s.b"                    | multiple fields for name s.b
          SELECT ?                                     | The query has parameters
          SHOW TABLES                                  | need a table with its namespace
          FROM t                                       | There is no table t
          FROM a.b.c.t                                 | at most three parts
          FROM a.t AT (VERSION => 1)                   | AT does not choose a revision
          FROM a.t, a.T x                              | a.t and a.T are different tables
          FROM a.t, a.main.t x                         | a.t and a.main.t are different tables
          SELECT name::INT FROM a.t                    | Could not convert string 'a/t'
          SELECT 'infinity'::DATE d                    | A value of d is not a date
          SELECT '-infinity'::TIMESTAMP d              | A value of d is not a date
          """)
  void aRefusalNamesItsCause(String query, String message) {
    assertThatThrownBy(() -> sql(engine, query))
        .isInstanceOf(Failure.class)
        .hasMessageContaining(message);
  }

  @Test
  void repeatedColumnNamesAreNumbered() {
    assertThat(sql(engine, "SELECT 1 a, 2 A, 3 a_1"))
        .containsExactly("{\"a\":1,\"A_2\":2,\"a_1\":3}");
  }

  @Test
  void aHugeResultIsStreamed() {
    List<Object> first = new ArrayList<>();
    engine.run("FROM range(1_000_000_000_000)", (schema, rows) -> first.add(rows.next().get(0)));

    assertThat(first).containsExactly(0L);
  }

  @Test
  void anErrorFarIntoTheResultIsNotTakenForItsEnd() {
    var count = new AtomicLong();
    String query =
        "SELECT CASE WHEN range = 500000 THEN error('late') ELSE range END FROM range(600000)";

    assertThatThrownBy(
            () ->
                engine.run(
                    query, (schema, rows) -> rows.forEachRemaining(row -> count.incrementAndGet())))
        .hasMessageContaining("late");
    assertThat(count).hasPositiveValue();
  }

  @Test
  void orderSurvivesParallelWork() {
    assertThat(sql(engine, "SELECT lpad(range::VARCHAR, 6, '0') s FROM range(300000) ORDER BY s"))
        .hasSize(300_000)
        .isSorted();
  }

  @Test
  void localFilesCanBeHidden() throws IOException {
    String query =
        "FROM " + SqlText.string(Files.writeString(folder.resolve("own.csv"), "n\n1\n").toString());
    var confined = new SqlEngine(this::table, SqlEngine.LocalFiles.HIDDEN, status -> {});

    assertThat(sql(engine, query)).containsExactly("{\"n\":1}");
    assertThat(sql(confined, "FROM a.t")).hasSize(1);
    assertThatThrownBy(() -> sql(confined, query)).hasMessageContaining("Permission Error");
  }

  private Table table(List<String> name) {
    return tables.computeIfAbsent(
        name,
        absent -> {
          TableWriter writer =
              TableWriter.create(
                  folder,
                  new EngineFileIO(),
                  new Schema(optional(1, "name", Types.StringType.get())),
                  2);
          writer.append(writer.row(String.join("/", name)));
          return writer.table();
        });
  }
}
