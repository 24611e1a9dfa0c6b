package io.moraine.fuzz;

import static io.moraine.fuzz.Oracles.expect;
import static io.moraine.fuzz.Oracles.expectEqual;
import static io.moraine.fuzz.Oracles.unlessThrown;

import io.moraine.format.ddl.TypeText;
import io.moraine.format.metadata.InvalidMetadataException;
import io.moraine.format.rows.RowFilter;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** The SQL conditions of {@code --where} and {@code --replaces}. */
final class RowFilterTarget {
  private static final Schema SCHEMA =
      new Schema(
          TypeText.parse(
                  """
                  struct<i: int, n: long, f: float, x: double, d: decimal(9,2), s: string, ok: boolean, day: date,
                    t: time, at: timestamp, tz: timestamptz, ns: timestamp_ns, u: uuid, b: binary, `a b`: int,
                    home: struct<city: string>, tags: list<string>, m: map<string, int>>
                  """)
              .asStructType()
              .fields());

  private RowFilterTarget() {}

  static Target create() {
    return Target.ofText(
        Stream.of(
            "i = -1 AND NOT (n <> 5e3 OR d >= 1.50) and f < .5 and x != 1",
            "s IN ('it''s', 'b') or \"a b\" not between 1 and 9 or home.city is not null",
            "day = DATE '2026-03-01' and t > time '09:30' and at <= '2026-03-01 09:30' and ok ="
                + " true",
            "tz > TIMESTAMP '2026-03-01 09:30:00 +02:00' or ns < '2026-03-01' or `b` is null",
            "u not in ('123e4567-e89b-12d3-a456-426614174000')"),
        text -> {
          Optional<Expression> filter =
              unlessThrown(InvalidMetadataException.class, () -> RowFilter.parse(text, SCHEMA));
          filter.ifPresent(found -> check(text, found));
          return filter.isPresent();
        });
  }

  /** Scans rewrite, bind and evaluate a filter, each by recursion. */
  private static void check(String text, Expression filter) {
    var unused = new Evaluator(SCHEMA.asStruct(), Expressions.rewriteNot(filter), true);
    unlessThrown(
            InvalidMetadataException.class, () -> RowFilter.parse("NOT (" + text + "\n)", SCHEMA))
        .ifPresentOrElse(
            negated ->
                expectEqual(negated.toString(), Expressions.not(filter).toString(), "The negation"),
            () -> expect(text.length() > 90, "a filter well within the limits can be negated"));
  }
}
