package io.moraine.format.check;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.check.Assertion.AcceptedValues;
import io.moraine.format.check.Assertion.Change;
import io.moraine.format.check.Assertion.Freshness;
import io.moraine.format.check.Assertion.NotNull;
import io.moraine.format.check.Assertion.Range;
import io.moraine.format.check.Assertion.References;
import io.moraine.format.check.Assertion.RowCount;
import io.moraine.format.check.Assertion.Unique;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each assertion means at its edges. */
class MeaningTest {
  private static final List<String> X = List.of("x");

  private final Checker checker = new Checker();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int            | 0 1 2                  | 0.5   | 1.5   | 2
          int            | -2147483648 2147483647 | -1e30 | 1e30  | 0
          long           | 9007199254740993       |       | 9007199254740992.5 | 1
          decimal(9,2)   | 0.01 0.02              | 0.015 |       | 1
          float          | 0.1 -0.0               | 0     | 0.1   | 0
          double         | 1 NaN                  | 0     |       | 1
          double         | 1 NaN inf              |       | inf   | 1
          string         | 😀 z                   |       | ｚ    | 1
          boolean        | true false             | true  |       | 1
          date           | 2026-01-01 1969-12-31  | 1970-01-01 |  | 1
          time           | 08:00:00 18:00:01      | 08:00 | 18:00 | 1
          timestamptz    | 2026-01-01T00:30:00Z   | 2026-01-01T01:00:00+01:00 | | 0
          timestamp      | 2026-01-01T00:00:01    |       | 2026-01-01 | 1
          timestamp_ns   | 2026-01-01T00:00:00.000000001 | | 2026-01-01 | 1
          binary         | /w== AA==              |       | fw==  | 1
          fixed[1]       | /w== AA==              |       | fw==  | 1
          uuid | 80000000-0000-0000-0000-000000000000 | | 7fffffff-0000-0000-0000-000000000000 | 1
          """)
  void boundsMeanWhatTheySay(String type, String values, String min, String max, long outside) {
    TestTable table = tableOf(type, values);

    assertThat(checker.run(new Range("x", min, max), table).count()).isEqualTo(outside);
    assertThat(checker.run(new AcceptedValues("x", List.of(values.split(" "))), table).passed())
        .isTrue();
    assertThat(checker.run(new Unique(X), table).passed()).isTrue();
    TableMetadata passed = table.now();
    table.append(table.rows().subList(0, 1));
    assertThat(checker.run(new Unique(X), table, passed).count()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          long         | 1 4294967297   | int          | 1            | 1
          int          | 1 2            | decimal(9,2) | 1.00 2.50    | 1
          decimal(9,1) | 2.5 3.0        | decimal(9,2) | 2.50 3.01    | 1
          decimal(9,1) | 2.5 3.0        | long         | 2 3          | 1
          float        | -0.0 NaN 0.1   | double       | 0 NaN 0.1    | 1
          timestamp_ns | 2026-01-01 2026-01-01T00:00:00.000000001 | timestamp | 2026-01-01 | 1
          """)
  void keysOfDifferentTypesMatchByValue(
      String type, String keys, String parentType, String parentKeys, long orphans) {
    TestTable parent = tableOf(parentType, parentKeys);
    if (!parentType.equals("double")) {
      parent.table.updateSpec().addField(Expressions.bucket("x", 8)).commit();
      parent.compact();
    }

    assertThat(references(tableOf(type, keys), parent, "x").count()).isEqualTo(orphans);
  }

  @Test
  void aParentThatDoesNotFitIsNamed() {
    TestTable child = tableOf("int", "1");

    assertThat(references(child, tableOf("string", "1"), "x").message())
        .startsWith("The int column x cannot be compared with the parent table's string column x");
    assertThat(references(child, child, "X").message())
        .isEqualTo("There is no column X in the parent table. Did you mean 'x'?");
  }

  @Test
  void thePartsOfAKeyDoNotRunTogether() {
    var table =
        new TestTable(
            new Schema(
                optional(1, "a", Types.StringType.get()),
                optional(2, "b", Types.StringType.get())));
    table.append(
        List.of(
            table.row("ab", "c"),
            table.row("a", "bc"),
            table.row("a", null),
            table.row("a", null)));

    assertThat(checker.run(new Unique(List.of("a", "b")), table).passed()).isTrue();
  }

  @Test
  void aFloatThatBecameADoubleIsHeldToTheExactBound() {
    TestTable table = tableOf("float", "0.1");
    TableMetadata passed = table.now();
    table.table.updateSchema().updateColumn("x", Types.DoubleType.get()).commit();

    assertThat(checker.run(new Range("x", null, "0.1"), table, passed).count()).isEqualTo(1);
  }

  @Test
  void aRequiredColumnIsNotTakenOnTrust() {
    TestTable table = tableOf("int", "1");
    table
        .table
        .updateSchema()
        .allowIncompatibleChanges()
        .addRequiredColumn("y", Types.IntegerType.get())
        .commit();

    assertThat(checker.run(new NotNull(List.of("y")), table).samples()).hasToString("[[1, null]]");
  }

  @Test
  void theBoundsOfImportedTimesAreNotBelieved() {
    var table = TestTable.of(Types.TimestampType.withZone());
    DataFile file =
        table
            .write(List.of(table.row(Checker.NOW.atOffset(ZoneOffset.UTC))), FileFormat.PARQUET)
            .get(0);
    var millis =
        Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), Checker.NOW.toEpochMilli()));
    var metrics = new Metrics(1L, null, null, null, null, millis, millis);
    table.commit(
        List.of(DataFiles.builder(table.table.spec()).copy(file).withMetrics(metrics).build()));
    String mapping = NameMappingParser.toJson(MappingUtil.create(table.table.schema()));
    table.table.updateProperties().set(TableProperties.DEFAULT_NAME_MAPPING, mapping).commit();

    assertThat(checker.run(new Range("x", null, "2000-01-01"), table).count()).isEqualTo(1);
  }

  @Test
  void aRowCountIsOfLiveRowsAndItsBoundsAreInclusive() {
    TestTable table = tableOf("int", "0 1 2 3 4 5 6 7 8 9");
    TableMetadata before = table.now();
    table.deleteAt(table.tasks().get(0).file(), 0, 99);

    assertThat(checker.since(new RowCount(9L, 9L, percent("-10"), rows(-1)), table, before))
        .extracting(Finding::passed, Finding::count)
        .containsExactly(true, 9L);
    assertThat(checker.since(new RowCount(10L, 8L, percent("-9.9"), rows(-2)), table, before))
        .extracting(Finding::passed, Finding::message)
        .containsExactly(
            false,
            "The table has 9 rows and had 10, but min is 10 and max is 8 and min-change is -9.9%"
                + " and max-change is -2 (applied the deletes of 1 file)");
  }

  @Test
  void aPercentageOfNoRowsBoundsNothing() {
    TestTable table = tableOf("int", "1 2");

    assertThat(checker.since(new RowCount(null, null, null, percent("50")), table, null).passed())
        .isTrue();
    assertThat(checker.since(new RowCount(null, null, null, rows(1)), table, null).passed())
        .isFalse();
  }

  @Test
  void aDeletedRowMakesNothingFresh() {
    TestTable table = tableOf("timestamp", "2026-02-27T09:30:00 2026-03-01T11:00:00");
    var daily = new Freshness("x", Duration.ofDays(1));
    DataFile file = table.tasks().get(0).file();

    table.deleteAt(file, 1);
    assertThat(checker.run(daily, table).message())
        .isEqualTo(
            "The latest value of x is 2026-02-27T09:30:00Z, 2d 2h ago, but max-age is 1d"
                + " (read 1 file)");
    table.deleteAt(file, 0, 1);
    assertThat(checker.run(daily, table).message()).startsWith("The table has no value of x");
    assertThat(checker.run(new Freshness(null, Duration.ofDays(99_999)), table))
        .extracting(Finding::passed, Finding::message)
        .containsExactly(false, "The table has no rows");
  }

  @Test
  void compactionsAndEmptyCommitsMakeNothingFresh() {
    TestTable table = tableOf("int", "1");
    Snapshot appended = table.table.currentSnapshot();
    do {
      table.compact();
    } while (table.table.currentSnapshot().timestampMillis() == appended.timestampMillis());
    table.table.newAppend().commit();
    var daily = new Freshness(null, Duration.ofDays(1));
    Instant due = Instant.ofEpochMilli(appended.timestampMillis()).plus(daily.maxAge());

    checker.clock = Clock.fixed(due, ZoneOffset.UTC);
    assertThat(checker.run(daily, table).passed()).isTrue();
    checker.clock = Clock.fixed(due.plusMillis(1), ZoneOffset.UTC);
    assertThat(checker.run(daily, table).message()).startsWith("No row has changed since");

    table.table.expireSnapshots().expireSnapshotId(appended.snapshotId()).commit();
    checker.clock = Clock.fixed(due, ZoneOffset.UTC);
    assertThat(checker.run(daily, table).message()).contains("has expired");
  }

  private Finding references(TestTable child, TestTable parent, String column) {
    return checker.run(
        new References(X, List.of(column)),
        new Subject(new Subject.Tables(child.now(), parent.now()), null, null));
  }

  private static TestTable tableOf(String type, String values) {
    var table = TestTable.of(Types.fromPrimitiveString(type), "format-version", "3");
    Column column = Column.named(table.table.schema(), "x");
    table.add(Stream.of(values.split(" ")).map(text -> Scalars.value(column, text)).toArray());
    return table;
  }

  private static Change percent(String amount) {
    return new Change(new BigDecimal(amount), true);
  }

  private static Change rows(long amount) {
    return new Change(BigDecimal.valueOf(amount), false);
  }
}
