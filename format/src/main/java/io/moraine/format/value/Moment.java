package io.moraine.format.value;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A date as it was written, perhaps with a time and an offset. Which of its numbers is the day may
 * still be open.
 *
 * @param fixedOrder present where the spelling itself tells
 * @param isLikelyDayFirst as in 03.04.2026, which nearly everyone who writes dots means so
 */
record Moment(
    int first,
    int second,
    int third,
    @Nullable DateOrder fixedOrder,
    boolean isLikelyDayFirst,
    boolean hasShortYear,
    @Nullable LocalTime time,
    @Nullable ZoneOffset offset) {

  private static final int MAX_CHARS = 64;

  /** As in POSIX, 69 is 1969 and 68 is 2068. */
  private static final int FIRST_SHORT_YEAR = 1969;

  private static final String CLOCK =
      "(?<hour>\\d{1,2}):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?"
          + "\\h?(?<half>[AP]M)?";
  private static final String TIME =
      "(?:(?:T|,?\\h+)" + CLOCK + "\\h?(?:(?<utc>Z|UTC|GMT)?(?<offset>[+-]\\d\\d(?::?\\d\\d)?)?))?";
  private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},?\\h)?";
  private static final String YEAR = "(?<c>\\d{4}|\\d\\d)";
  private static final Pattern TIME_ALONE = pattern(CLOCK);
  private static final Pattern NUMBERS =
      pattern("(?<a>\\d{4}|\\d\\d?)(?<by>[-/.])(?<b>\\d\\d?)\\k<by>(?<c>\\d{4}|\\d\\d?)" + TIME);
  private static final Pattern DAY_FIRST =
      pattern(
          WEEKDAY
              + "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?[-/\\h]?(?<month>[a-z]{3,9})\\.?,?[-/\\h]?"
              + YEAR
              + TIME);
  private static final Pattern MONTH_FIRST =
      pattern(
          WEEKDAY
              + "(?<month>[a-z]{3,9})\\.?[-\\h](?<day>\\d\\d?)(?:st|nd|rd|th)?,?[-\\h]"
              + YEAR
              + TIME);

  /** Null unless the stripped text has the form of a date. */
  static @Nullable Moment read(String text) {
    if (text.length() < "1/1/26".length() || text.length() > MAX_CHARS) {
      return null;
    }
    try {
      Matcher parts = NUMBERS.matcher(text);
      if (parts.matches()) {
        return ofNumbers(parts);
      }
      return parts.usePattern(DAY_FIRST).matches() || parts.usePattern(MONTH_FIRST).matches()
          ? ofNames(parts)
          : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  static @Nullable LocalTime readTime(String text) {
    Matcher parts = TIME_ALONE.matcher(text);
    try {
      return parts.matches() ? timeOf(parts) : null;
    } catch (DateTimeException e) {
      return null;
    }
  }

  /** Null if there is no such day. The order counts only where the spelling leaves it open. */
  @Nullable LocalDate date(DateOrder given) {
    DateOrder order = requireNonNullElse(fixedOrder, given);
    if (order == DateOrder.YMD && fixedOrder == null && !hasShortYear) {
      return null;
    }
    int year = order == DateOrder.YMD ? first : third;
    int month = order == DateOrder.MDY ? first : second;
    int day = order == DateOrder.DMY ? first : order == DateOrder.MDY ? second : third;
    if (hasShortYear) {
      year = FIRST_SHORT_YEAR + Math.floorMod(year - FIRST_SHORT_YEAR, 100);
    }
    return month >= 1 && month <= 12 && day >= 1 && day <= Month.of(month).length(Year.isLeap(year))
        ? LocalDate.of(year, month, day)
        : null;
  }

  private static @Nullable Moment ofNumbers(Matcher parts) {
    boolean startsWithYear = parts.group("a").length() == 4;
    int lastDigits = parts.group("c").length();
    boolean hasShortYear = !startsWithYear && lastDigits != 4;

    // 1.2.10 is a version, and 1-2-3 a score; a date with a short year has all six digits or
    // slashes.
    boolean isPadded = parts.end("c") == "01.02.03".length();
    if (startsWithYear
        ? lastDigits == 4
        : hasShortYear && (lastDigits == 1 || !(isPadded || parts.group("by").equals("/")))) {
      return null;
    }
    DateOrder order = startsWithYear ? DateOrder.YMD : null;
    return of(number(parts, "a"), number(parts, "b"), order, hasShortYear, parts);
  }

  private static @Nullable Moment ofNames(Matcher parts) {
    String name = parts.group("month").toUpperCase(Locale.ROOT);
    for (Month month : Month.values()) {
      if (month.name().startsWith(name)) {
        boolean hasShortYear = parts.group("c").length() == 2;
        return of(number(parts, "day"), month.getValue(), DateOrder.DMY, hasShortYear, parts);
      }
    }
    return null;
  }

  private static Moment of(
      int first, int second, @Nullable DateOrder order, boolean hasShortYear, Matcher parts) {
    String offset = parts.group("offset");
    return new Moment(
        first,
        second,
        number(parts, "c"),
        order,
        order == null && !hasShortYear && parts.group("by").equals("."),
        hasShortYear,
        parts.group("hour") == null ? null : timeOf(parts),
        offset != null
            ? ZoneOffset.of(offset)
            : parts.group("utc") != null ? ZoneOffset.UTC : null);
  }

  private static LocalTime timeOf(Matcher parts) {
    int hour = number(parts, "hour");
    String half = parts.group("half");
    if (half != null) {
      if (hour > 12) {
        throw new DateTimeException("The hour is past twelve");
      }
      hour = hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }
    String fraction = requireNonNullElse(parts.group("fraction"), "");
    return LocalTime.of(
        hour,
        number(parts, "minute"),
        number(parts, "second"),
        Integer.parseInt(fraction + "0".repeat(9 - fraction.length())));
  }

  private static int number(Matcher parts, String group) {
    return Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
  }

  private static Pattern pattern(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
  }
}
