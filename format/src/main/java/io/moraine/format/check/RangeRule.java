package io.moraine.format.check;

import io.moraine.format.rows.DataException;
import io.moraine.format.scan.Values;
import java.util.List;
import java.util.OptionalLong;
import java.util.StringJoiner;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Each value lies within inclusive bounds. */
final class RangeRule implements RowRule {
  private final Columns columns;
  private final @Nullable Object min;
  private final @Nullable Object max;

  RangeRule(Assertion.Range range, Schema schema) {
    columns = Columns.comparable(schema, List.of(range.column()));
    min = range.min() == null ? null : Scalars.bound(columns.get(0), range.min());
    max = range.max() == null ? null : Scalars.bound(columns.get(0), range.max());
    if (min != null && max != null && Scalars.compare(min, max) > 0) {
      throw new DataException(
          "The range of %s is empty: min %s is above max %s"
              .formatted(range.column(), range.min(), range.max()));
    }
  }

  @Override
  public Columns columns() {
    return columns;
  }

  @Override
  public String fault() {
    var faults = new StringJoiner(" or ", "a value of " + columns.get(0).name() + " that is ", "");
    if (min != null) {
      faults.add("below " + Values.text(min));
    }
    if (max != null) {
      faults.add("above " + Values.text(max));
    }
    if (Family.of(columns.get(0).type()) == Family.FLOATING || (min == null && max == null)) {
      faults.add("NaN");
    }
    return faults.toString();
  }

  @Override
  public boolean isBrokenBy(@Nullable Object[] values) {
    Object value = values[0];
    return value != null && !allows(value);
  }

  @Override
  public OptionalLong offenders(List<Statistics> statistics) {
    Statistics.Span span = statistics.get(0).span();
    return statistics.get(0).hasOnlyNulls()
            || (span != null && allows(span.lower()) && allows(span.upper()))
        ? OptionalLong.of(0)
        : OptionalLong.empty();
  }

  private boolean allows(Object value) {
    return !Scalars.isNaN(value)
        && (min == null || Scalars.compare(value, min) >= 0)
        && (max == null || Scalars.compare(value, max) <= 0);
  }
}
