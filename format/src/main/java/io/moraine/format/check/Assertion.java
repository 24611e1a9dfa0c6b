package io.moraine.format.check;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What must be true of a table. Columns are named as in its schema, with dots for nested ones. */
public sealed interface Assertion {
  /** No row has a null in any of the columns. */
  record NotNull(List<String> columns) implements Assertion {}

  /** No two rows agree in all of the columns. As in SQL, a row with a null there is left out. */
  record Unique(List<String> columns) implements Assertion {}

  /** Each value lies within the bounds, which are inclusive. Null passes, and NaN does not. */
  record Range(String column, @Nullable String min, @Nullable String max) implements Assertion {}

  /** Each value is one of these. Null passes. */
  record AcceptedValues(String column, List<String> values) implements Assertion {}

  /** Each row without a null in the columns has a row in the parent table with the same values. */
  record References(List<String> columns, List<String> parentColumns) implements Assertion {}

  /** Inclusive bounds on the number of rows, and on how it differs from the number before. */
  record RowCount(
      @Nullable Long min,
      @Nullable Long max,
      @Nullable Change minChange,
      @Nullable Change maxChange)
      implements Assertion {}

  /**
   * The column's latest date or time, or without a column the last change of rows, is this recent.
   */
  record Freshness(@Nullable String column, Duration maxAge) implements Assertion {}

  /** What could read or write the table before still can. */
  record NoBreakingChange() implements Assertion {}

  /** A number of rows, or a percentage of the rows before. It is negative for fewer. */
  record Change(BigDecimal amount, boolean isPercentage) {}
}
