package io.moraine.format.value;

import java.time.LocalDate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Reads the commonest spellings straight from characters, several times faster than {@link
 * ValueParser} and with the same result. It takes only values that say nothing new about a column
 * that was found to have this type, so they need not be profiled.
 */
public final class PlainValues {
  /** Stands for text that is not plain. */
  public static final long NONE = Long.MIN_VALUE;

  private static final int MAX_DIGITS = 18;
  private static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(MAX_DIGITS + 1).toArray();
  private static final int DATE_CHARS = "2026-01-31".length();
  private static final int TIMESTAMP_CHARS = "2026-01-31 12:00:00".length();
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int FIRST_YEAR = 1900;
  private static final int YEARS = 200;

  /** The day on which each month of the commonest years begins. */
  private static final long[] MONTH_STARTS =
      IntStream.rangeClosed(0, YEARS * 12)
          .mapToLong(month -> LocalDate.of(FIRST_YEAR + month / 12, 1 + month % 12, 1).toEpochDay())
          .toArray();

  private final Type.TypeID kind;
  private final boolean hasZone;
  private final int scale;
  private final int maxWholeDigits;
  private final Profile profile;
  private final DecimalMark mark;
  private boolean knowsMark;

  public PlainValues(Type type, Spelling spelling, Profile profile) {
    this.kind = type.typeId();
    this.hasZone = Times.hasZone(type);
    this.profile = profile;
    this.mark = spelling.mark();
    scale = type instanceof Types.DecimalType decimal ? decimal.scale() : 0;
    maxWholeDigits =
        type instanceof Types.DecimalType decimal
            ? Math.min(decimal.precision(), MAX_DIGITS) - scale
            : switch (kind) {
              case INTEGER -> 9;
              case DOUBLE -> Numerals.DOUBLE_DIGITS;
              default -> MAX_DIGITS;
            };
  }

  /**
   * An integer, a date or a time as stored, a decimal's unscaled digits, or a double's bits. {@link
   * #NONE} unless the characters, at least one, are a plain value of the type.
   */
  public long read(char[] text, int start, int end) {
    return switch (kind) {
      case INTEGER, LONG, DECIMAL, DOUBLE -> number(text, start, end);
      case DATE -> end - start == DATE_CHARS ? day(text, start) : NONE;
      case TIMESTAMP -> end - start >= TIMESTAMP_CHARS ? timestamp(text, start, end) : NONE;
      default -> NONE;
    };
  }

  private long number(char[] text, int start, int end) {
    boolean isNegative = text[start] == '-';
    int first = isNegative ? start + 1 : start;
    int at = first;
    long digits = 0;
    for (; at < end && Numerals.isDigit(text[at]); at++) {
      digits = digits * 10 + (text[at] - '0');
    }
    int wholeDigits = at - first;
    if (wholeDigits == 0
        || wholeDigits > maxWholeDigits
        || (wholeDigits > 1 && text[first] == '0')) {
      return NONE;
    }
    int places = 0;
    if (at < end) {
      places = end - at - 1;
      int allowed = kind == Type.TypeID.DOUBLE ? Numerals.DOUBLE_DIGITS - wholeDigits : scale;
      if (places == 0 || places > allowed || text[at] != mark.symbol || !knowsMark()) {
        return NONE;
      }
      int rest = at + 1;
      for (; rest < end && Numerals.isDigit(text[rest]); rest++) {
        digits = digits * 10 + (text[rest] - '0');
      }
      if (rest < end) {
        return NONE;
      }
    }
    long signed = isNegative ? -digits : digits;
    return switch (kind) {

      // Both are exact as doubles, so their quotient is the nearest one.
      case DOUBLE ->
          Double.doubleToLongBits((isNegative ? -1.0 : 1.0) * digits / POWERS_OF_TEN[places]);
      default -> signed * POWERS_OF_TEN[scale - places];
    };
  }

  private boolean knowsMark() {
    knowsMark = knowsMark || profile.shownMark().isPresent();
    return knowsMark;
  }

  private long timestamp(char[] text, int start, int end) {
    long day = day(text, start);
    int clock = start + DATE_CHARS + 1;
    int hour = twoDigits(text, clock);
    int minute = twoDigits(text, clock + 3);
    int second = twoDigits(text, clock + 6);
    int fraction = start + TIMESTAMP_CHARS;
    int last = hasZone ? end - 1 : end;
    if (day == NONE
        || (text[clock - 1] != 'T' && text[clock - 1] != ' ')
        || text[clock + 2] != ':'
        || text[clock + 5] != ':'
        || hour > 23
        || minute > 59
        || second > 59
        || (hasZone && text[last] != 'Z')
        || (last != fraction
            && (last < fraction + 2 || last > fraction + 7 || text[fraction] != '.'))) {
      return NONE;
    }
    long micros = day * SECONDS_PER_DAY + hour * 3600L + minute * 60L + second;
    for (int at = fraction + 1; at <= fraction + 6; at++) {
      char digit = at < last ? text[at] : '0';
      if (!Numerals.isDigit(digit)) {
        return NONE;
      }
      micros = micros * 10 + (digit - '0');
    }
    return micros;
  }

  private static long day(char[] text, int start) {
    int century = twoDigits(text, start);
    int year = twoDigits(text, start + 2);
    int month = twoDigits(text, start + 5);
    int day = twoDigits(text, start + 8);
    if (century > 99
        || year > 99
        || month > 12
        || day > 31
        || text[start + 4] != '-'
        || text[start + 7] != '-') {
      return NONE;
    }
    int index = (century * 100 + year - FIRST_YEAR) * 12 + month - 1;
    if (index < 0 || index >= YEARS * 12 || month == 0 || day == 0) {
      return NONE;
    }
    long date = MONTH_STARTS[index] + day - 1;
    return date < MONTH_STARTS[index + 1] ? date : NONE;
  }

  /** Above 99 unless both are digits. */
  private static int twoDigits(char[] text, int at) {
    return Numerals.isDigit(text[at]) && Numerals.isDigit(text[at + 1])
        ? (text[at] - '0') * 10 + (text[at + 1] - '0')
        : Integer.MAX_VALUE;
  }
}
