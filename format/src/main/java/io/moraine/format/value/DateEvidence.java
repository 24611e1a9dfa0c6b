package io.moraine.format.value;

import static java.util.Objects.requireNonNullElse;

import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** What a column's dates say of their order, and whether they have times and offsets. */
final class DateEvidence {
  static final String ORDER_HINT =
      "Say which comes first with --date-order dmy, mdy or ymd, or keep the text with --type"
          + " COLUMN=string.";

  private @Nullable Example onlyDayFirst;
  private @Nullable Example onlyMonthFirst;
  private @Nullable Example either;
  private @Nullable Example likelyDayFirst;
  private @Nullable Example shortYear;
  private @Nullable Example withOffset;
  private @Nullable Example withoutOffset;
  private @Nullable Example withNanos;
  private boolean hasTime;

  /** Returns whether the stripped text is a date in any order. */
  boolean add(String text, long line) {
    Moment moment = Moment.read(text);
    if (moment == null) {
      return false;
    }
    LocalDate dayFirst = moment.date(DateOrder.DMY);
    LocalDate monthFirst = moment.date(DateOrder.MDY);
    if (dayFirst == null && monthFirst == null && moment.date(DateOrder.YMD) == null) {
      return false;
    }
    var example = new Example(text, line);
    if (moment.hasShortYear() && moment.fixedOrder() == null) {
      shortYear = requireNonNullElse(shortYear, example);
    } else if (moment.isLikelyDayFirst() && dayFirst != null) {
      // Such a date says nothing of those with slashes beside it.
      likelyDayFirst =
          likelyDayFirst != null || dayFirst.equals(monthFirst) ? likelyDayFirst : example;
    } else if (monthFirst == null) {
      onlyDayFirst = requireNonNullElse(onlyDayFirst, example);
    } else if (dayFirst == null) {
      onlyMonthFirst = requireNonNullElse(onlyMonthFirst, example);
    } else if (!dayFirst.equals(monthFirst)) {
      either = requireNonNullElse(either, example);
    }
    if (moment.offset() == null) {
      withoutOffset = requireNonNullElse(withoutOffset, example);
    } else {
      withOffset = requireNonNullElse(withOffset, example);
    }
    LocalTime time = moment.time();
    if (time != null && time.toNanoOfDay() % 1000 != 0) {
      withNanos = requireNonNullElse(withNanos, example);
    }
    hasTime |= time != null;
    return true;
  }

  /** Null if no date needs one. Throws {@link BadValue} if the dates do not tell. */
  @Nullable DateOrder order() {
    if (onlyDayFirst != null && onlyMonthFirst != null) {
      throw new BadValue(
          "%s has the day first, and %s the month".formatted(onlyDayFirst, onlyMonthFirst),
          "Mend one of them, or keep the text with --type COLUMN=string.");
    } else if (likelyDayFirst != null && onlyMonthFirst != null) {
      throw new BadValue(
          "%s seems to have the day first, and %s has the month"
              .formatted(likelyDayFirst, onlyMonthFirst),
          ORDER_HINT);
    } else if (onlyDayFirst != null || onlyMonthFirst != null) {
      return onlyDayFirst != null ? DateOrder.DMY : DateOrder.MDY;
    } else if (either != null) {
      throw new BadValue(
          either + " can have the day or the month first, and no other date tells", ORDER_HINT);
    } else if (shortYear != null) {
      throw new BadValue(shortYear + " does not show which number is the year", ORDER_HINT);
    }
    return null;
  }

  /** A type whose ISO values say nothing new. */
  Type covered() {
    return withoutOffset == null
        ? Types.TimestampType.withZone()
        : hasTime ? Types.TimestampType.withoutZone() : Types.DateType.get();
  }

  boolean hasTime() {
    return hasTime;
  }

  Optional<Example> withOffset() {
    return Optional.ofNullable(withOffset);
  }

  Optional<Example> withoutOffset() {
    return Optional.ofNullable(withoutOffset);
  }

  Optional<Example> withNanos() {
    return Optional.ofNullable(withNanos);
  }
}
