package io.moraine.format.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.check.Assertion.AcceptedValues;
import io.moraine.format.check.Assertion.Freshness;
import io.moraine.format.check.Assertion.NotNull;
import io.moraine.format.check.Assertion.Range;
import io.moraine.format.check.Assertion.References;
import io.moraine.format.check.Assertion.RowCount;
import io.moraine.format.check.Assertion.Unique;
import io.moraine.format.scan.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the checks to a dull evaluation of the rows that Iceberg's own reader gives. The property
 * {@code moraine.seeds} asks for more histories.
 */
class RandomHistoriesTest {
  private static final int STEPS = 12;

  private final Checker checker = new Checker();

  /** An assertion, and the rows of a table and its parent that break it. */
  private record Oracle(
      Assertion assertion, BiFunction<List<Record>, List<Record>, List<Record>> offenders) {}

  private static final List<Oracle> ORACLES =
      List.of(
          notNull("id"),
          notNull("kind", "ref"),
          notNull("place.lat"),
          notNull("place.zip", "place"),
          notNull("extra"),
          allowing(
              new Range("ratio", "0", "0.5"),
              "ratio",
              value ->
                  ((Number) value).doubleValue() >= 0 && ((Number) value).doubleValue() <= 0.5),
          allowing(
              new Range("price", null, "10.005"),
              "price",
              value -> ((BigDecimal) value).doubleValue() < 10.005),
          allowing(new Range("ref", "0.5", "3.5"), "ref", List.of(1L, 2L, 3L)::contains),
          allowing(new Range("place.lat", "0", null), "place.lat", value -> (Double) value >= 0),
          allowing(
              new Range("kind", "a", "b"), "kind", value -> ((String) value).compareTo("b") <= 0),
          allowing(
              new Range("token", null, "ffffffff-0000-0000-0000-000000000000"),
              "token",
              value -> !value.toString().startsWith("ffffffff-f")),
          allowing(
              new AcceptedValues("kind", RandomHistory.KINDS),
              "kind",
              RandomHistory.KINDS::contains),
          allowing(
              new AcceptedValues("place.zip", List.of("0", "1", "2", "4")),
              "place.zip",
              value -> (Integer) value != 3),
          allowing(new AcceptedValues("extra", List.of("7")), "extra", value -> value.equals(7)),
          unique("id"),
          unique("token"),
          unique("id", "kind", "at"),
          new Oracle(
              new References(List.of("ref"), List.of("id")),
              (rows, parents) ->
                  where(
                      rows,
                      row ->
                          row.getField("ref") != null
                              && parents.stream()
                                  .noneMatch(p -> key(p, "id").equals(key(row, "ref"))))));

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("moraine.seeds", 6));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyCheckAgreesWithTheRows(int seed) {
    var random = new Random(seed * 7919L);
    var child = new RandomHistory(random);
    var parent = new RandomHistory(random);
    Map<Oracle, List<Subject.Tables>> passes = new HashMap<>();
    for (int step = 0; step < STEPS; step++) {
      var tables = new Subject.Tables(child.lake.now(), parent.lake.now());
      List<Record> rows = child.lake.rows();
      List<Record> parents = parent.lake.rows();
      for (Oracle oracle : ORACLES) {
        List<Record> expected = oracle.offenders.apply(rows, parents);
        List<Subject.Tables> passed = passes.computeIfAbsent(oracle, key -> new ArrayList<>());
        String history = oracle.assertion + " after " + child.steps + " and " + parent.steps;
        if (passed.isEmpty() || random.nextInt(3) == 0) {
          verify(checker.run(oracle.assertion, new Subject(tables, null, null)), expected, history);
        }
        if (!passed.isEmpty()) {
          int at = random.nextBoolean() ? passed.size() - 1 : random.nextInt(passed.size());
          Finding found = checker.run(oracle.assertion, new Subject(tables, null, passed.get(at)));
          verify(found, expected, history + ", from pass " + at);
        }
        if (expected.isEmpty()) {
          passed.add(tables);
        }
      }
      verifyTotals(child, rows);
      child.step();
      if (random.nextInt(3) == 0) {
        parent.step();
      }
    }
  }

  private static void verify(Finding found, List<Record> expected, String history) {
    String context = history + ": " + found.message();
    assertThat(found.count()).as(context).isEqualTo(expected.size());
    assertThat(found.passed()).as(context).isEqualTo(expected.isEmpty());
    assertThat(found.samples())
        .as(context)
        .hasSize(Math.min(10, expected.size()))
        .isSubsetOf(
            expected.stream()
                .map(row -> found.columns().stream().map(c -> Values.apiJson(row.getField(c))))
                .map(Stream::toList)
                .toList());
  }

  private void verifyTotals(RandomHistory history, List<Record> rows) {
    Finding counted = checker.run(new RowCount(5L, null, null, null), history.lake);
    assertThat(counted.count()).as("%s: %s", history.steps, counted).isEqualTo(rows.size());
    assertThat(counted.passed()).isEqualTo(rows.size() >= 5);
    for (Duration age : List.of(Duration.ofHours(1), Duration.ofDays(2))) {
      Finding fresh = checker.run(new Freshness("at", age), history.lake);
      boolean isFresh =
          rows.stream()
              .map(row -> (OffsetDateTime) row.getField("at"))
              .anyMatch(at -> at != null && !at.toInstant().isBefore(Checker.NOW.minus(age)));
      assertThat(fresh.count()).as("%s: %s", history.steps, fresh).isEqualTo(isFresh ? 0 : 1);
      assertThat(fresh.passed()).isEqualTo(isFresh);
    }
  }

  private static Oracle notNull(String... columns) {
    return new Oracle(
        new NotNull(List.of(columns)),
        (rows, parents) -> where(rows, row -> key(row, columns).contains(null)));
  }

  private static Oracle allowing(Assertion assertion, String column, Predicate<Object> isAllowed) {
    return new Oracle(
        assertion,
        (rows, parents) ->
            where(rows, row -> value(row, column) != null && !isAllowed.test(value(row, column))));
  }

  private static Oracle unique(String... columns) {
    return new Oracle(
        new Unique(List.of(columns)),
        (rows, parents) ->
            where(
                rows,
                row ->
                    !key(row, columns).contains(null)
                        && where(rows, o -> key(o, columns).equals(key(row, columns))).size() > 1));
  }

  private static List<Record> where(List<Record> rows, Predicate<Record> test) {
    return rows.stream().filter(test).toList();
  }

  private static List<@Nullable String> key(Record row, String... columns) {
    return Stream.of(columns).map(column -> Objects.toString(value(row, column), null)).toList();
  }

  private static @Nullable Object value(Record row, String column) {
    Object value = row;
    for (String name : column.split("\\.", -1)) {
      value = value == null ? null : ((Record) value).getField(name);
    }
    return value;
  }
}
