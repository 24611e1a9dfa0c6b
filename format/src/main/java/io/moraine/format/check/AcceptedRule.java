package io.moraine.format.check;

import java.math.BigDecimal;
import java.util.List;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Each value is one of a set. */
final class AcceptedRule implements RowRule {
  private final Columns columns;
  private final NavigableSet<Object> accepted = new TreeSet<>(Scalars::compare);

  AcceptedRule(Assertion.AcceptedValues assertion, Schema schema) {
    columns = Columns.comparable(schema, List.of(assertion.column()));
    assertion.values().forEach(text -> accepted.add(Scalars.value(columns.get(0), text)));
  }

  @Override
  public Columns columns() {
    return columns;
  }

  @Override
  public String fault() {
    return "a value of %s that is not accepted".formatted(columns.get(0).name());
  }

  @Override
  public boolean isBrokenBy(@Nullable Object[] values) {
    return values[0] != null && !accepted.contains(values[0]);
  }

  @Override
  public OptionalLong offenders(List<Statistics> statistics) {
    Statistics.Span span = statistics.get(0).span();
    return statistics.get(0).hasOnlyNulls() || (span != null && acceptsAllOf(span))
        ? OptionalLong.of(0)
        : OptionalLong.empty();
  }

  private boolean acceptsAllOf(Statistics.Span span) {
    int within = accepted.subSet(span.lower(), true, span.upper(), true).size();
    if (Scalars.compare(span.lower(), span.upper()) == 0) {
      return within == 1;
    } else if (Scalars.isWhole(span.lower())) {
      BigDecimal steps = Scalars.decimal(span.upper()).subtract(Scalars.decimal(span.lower()));
      return steps.compareTo(BigDecimal.valueOf(within - 1L)) == 0;
    }
    return span.lower() instanceof Boolean && within == 2;
  }
}
