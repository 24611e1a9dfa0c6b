package io.moraine.format.rows;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.metadata.InvalidMetadataException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Random;
import java.util.function.LongPredicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Binder;
import org.apache.iceberg.expressions.BoundPredicate;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class RowFilterTest {
  private static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()),
          optional(2, "note", Types.StringType.get()),
          optional(3, "day", Types.DateType.get()),
          optional(4, "opens", Types.TimeType.get()),
          optional(5, "seen", Types.TimestampType.withoutZone()),
          optional(6, "paid", Types.TimestampType.withZone()),
          optional(7, "unit price", Types.DecimalType.of(9, 2)),
          optional(8, "ratio", Types.DoubleType.get()),
          optional(9, "done", Types.BooleanType.get()),
          optional(
              10, "address", Types.StructType.of(optional(11, "city", Types.StringType.get()))),
          optional(12, "Note", Types.StringType.get()));

  /** A condition on {@code id}, as SQL and as Java. */
  private record Condition(String sql, LongPredicate java) {}

  @Test
  void notBindsTighterThanAndAndAndTighterThanOr() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      Condition condition = anyOf(random, 2);
      var filter = new Evaluator(SCHEMA.asStruct(), RowFilter.parse(condition.sql(), SCHEMA));
      for (long id = 0; id < 6; id++) {
        Record row = GenericRecord.create(SCHEMA).copy("id", id);
        assertThat(filter.eval(row))
            .as("%s, for %d", condition.sql(), id)
            .isEqualTo(condition.java().test(id));
      }
    }
  }

  private static Condition anyOf(Random random, int depth) {
    Condition left = allOf(random, depth);
    if (random.nextInt(3) > 0) {
      return left;
    }
    Condition right = anyOf(random, depth);
    return new Condition(left.sql() + " OR " + right.sql(), left.java().or(right.java()));
  }

  private static Condition allOf(Random random, int depth) {
    Condition left = test(random, depth);
    if (random.nextInt(4) == 0) {
      left = new Condition("NOT " + left.sql(), left.java().negate());
    }
    if (random.nextInt(3) > 0) {
      return left;
    }
    Condition right = allOf(random, depth);
    return new Condition(left.sql() + " AND " + right.sql(), left.java().and(right.java()));
  }

  private static Condition test(Random random, int depth) {
    if (depth > 0 && random.nextInt(5) == 0) {
      Condition inner = anyOf(random, depth - 1);
      return new Condition("(" + inner.sql() + ")", inner.java());
    }
    int a = random.nextInt(4);
    int b = a + 2;
    List<Condition> tests =
        List.of(
            new Condition("id = " + a, id -> id == a),
            new Condition("id <> " + a, id -> id != a),
            new Condition("id != " + a, id -> id != a),
            new Condition("id < " + a, id -> id < a),
            new Condition("id <= " + a, id -> id <= a),
            new Condition("id > " + a, id -> id > a),
            new Condition("id >= " + a, id -> id >= a),
            new Condition("id IS NULL", id -> false),
            new Condition("id IS NOT NULL", id -> true),
            new Condition("id IN (%d)".formatted(a), id -> id == a),
            new Condition("id IN (%d, %d)".formatted(a, b), id -> id == a || id == b),
            new Condition("id NOT IN (%d, %d)".formatted(a, b), id -> id != a && id != b),
            new Condition("id BETWEEN %d AND %d".formatted(a, b), id -> id >= a && id <= b),
            new Condition("id NOT BETWEEN %d AND %d".formatted(a, b), id -> id < a || id > b));
    return tests.get(random.nextInt(tests.size()));
  }

  @Test
  void datesAndTimes() {
    int day = Math.toIntExact(LocalDate.of(2026, 5, 1).toEpochDay());
    assertThat(constant("day = '2026-05-01'")).isEqualTo(day);
    assertThat(constant("day = DATE '2026-05-01'")).isEqualTo(day);
    assertThat(constant("opens = '00:01'")).isEqualTo(60_000_000L);
    assertThat(constant("opens = TIME '00:00:01.5'")).isEqualTo(1_500_000L);
    for (String column : List.of("seen", "paid")) {
      assertThat(constant(column + " = '2026-05-01'")).isEqualTo(micros("00:00:00"));
      assertThat(constant(column + " = '2026-05-01T10:30'")).isEqualTo(micros("10:30:00"));
      assertThat(constant(column + " = TIMESTAMP '2026-05-01 10:30:00.25'"))
          .isEqualTo(micros("10:30:00.25"));
    }
    for (String time : List.of("08:30Z", "10:30+02:00", "10:30:00 +02:00", "03:30-05:00")) {
      assertThat(constant("paid = '2026-05-01 " + time + "'")).isEqualTo(micros("08:30:00"));
    }
  }

  @Test
  void numbersTextAndTruth() {
    assertThat(constant("`unit price` = 3")).isEqualTo(new BigDecimal("3.00"));
    assertThat(constant("`unit price` = -0.100")).isEqualTo(new BigDecimal("-0.10"));
    assertThat(constant("id = -9223372036854775808")).isEqualTo(Long.MIN_VALUE);
    assertThat(constant("id = 1e3")).isEqualTo(1000L);
    assertThat(constant("ratio = 0.1")).isEqualTo(0.1);
    assertThat(constant("done = TRUE")).isEqualTo(true);
    assertThat(constant("note = 'it''s (a) OR b'")).hasToString("it's (a) OR b");
    assertThat(constant("note = '[(((((((('")).hasToString("[((((((((");
    assertThat(constant("note = ''")).hasToString("");
  }

  @Test
  void columns() {
    assertThat(List.of("ID", "note", "Note", "address.city", "`Address`.\"city\""))
        .map(column -> bound(column + " IS NULL").ref().fieldId())
        .containsExactly(1, 2, 12, 11, 11);
    assertThat(bound("`unit price` IS NOT NULL").op()).isEqualTo(Operation.NOT_NULL);
  }

  @Test
  void refusesWhatItWouldHaveToGuess() {
    refused(" ", "1 to 4000 characters");
    refused("id = 1" + " OR id = 1".repeat(400), "1 to 4000 characters");
    refused("(".repeat(51) + "id = 1" + ")".repeat(51), "more than 50 levels");
    refused("NOT ".repeat(900) + "id = 1", "more than 50 levels");
    refused("((((((id = ))))))", "expected a constant, but found )");
    refused("(id = 1", "expected ), but found the end");
    refused("id = 1 id = 2", "expected AND, OR or the end, but found id");
    refused("NOTE IS NULL", "there is no column NOTE");
    refused("lower(note) = 'a'", "there is no column lower");
    refused("di = 1", "there is no column di");
    refused("note = 1", "note is a string, and 1 is a number");
    refused("day = '2026-02-30'", "2026-02-30");
    refused("id = 'one'", "Invalid value");
    for (String number : List.of("1.5", "9223372036854775808", "1e999999999")) {
      refused("id = " + number, "id is a long, which cannot hold " + number);
    }
    refused("`unit price` = 0.001", "cannot hold 0.001");
    refused("`unit price` = 1e999999999", "cannot hold");
    for (String sql :
        List.of(
            "id = NULL",
            "id = ratio",
            "id = -ratio",
            "id + 1 = 2",
            "id = ~1",
            "id IN ()",
            "id IN (SELECT 1)",
            "id = 1 XOR id = 2",
            "note = 'open",
            "id = 1 -- one",
            "note LIKE 'a%'",
            "note[1] = 'a'",
            "done")) {
      refused(sql, "expected");
    }
  }

  private static void refused(String sql, String reason) {
    assertThatThrownBy(() -> RowFilter.parse(sql, SCHEMA), "%s", sql)
        .isInstanceOf(InvalidMetadataException.class)
        .hasMessageContaining(reason);
  }

  private static BoundPredicate<?> bound(String sql) {
    return (BoundPredicate<?>) Binder.bind(SCHEMA.asStruct(), RowFilter.parse(sql, SCHEMA), true);
  }

  private static Object constant(String sql) {
    return bound(sql).asLiteralPredicate().literal().value();
  }

  private static long micros(String time) {
    return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.parse("2026-05-01T" + time + "Z"));
  }
}
