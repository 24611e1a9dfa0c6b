package io.moraine.format.value;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads numbers exactly, with their signs, thousands separators and exponents. */
final class Numerals {
  /** No type holds more, and arithmetic on far more could take minutes. */
  private static final int MAX_CHARS = 800;

  /** A double gives back any number of this many digits. */
  static final int DOUBLE_DIGITS = 15;

  private static final String OTHER_GROUPINGS = " '\u2019\u00a0\u2009\u202f";
  private static final Pattern EXPONENT = Pattern.compile("[eE][+-]?\\d{1,3}");
  private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?inf(inity)?");

  /** Numbers that may as well be postcodes, phone numbers, footnotes or part numbers. */
  private static final Pattern CODE =
      Pattern.compile("[(+-]?0\\d.*|\\+\\d+|\\(\\d+\\)|\\d+-|[\\d ]+ \\d+|\\d+[eE]\\d+|\\d+\\.");

  private Numerals() {}

  /** Null unless the stripped text is a number under this mark. */
  static @Nullable BigDecimal read(String text, DecimalMark mark) {
    int start = 0;
    int end = text.length();
    if (end == 0 || end > MAX_CHARS) {
      return null;
    }
    char first = text.charAt(0);
    char last = text.charAt(end - 1);
    boolean isNegative = true;
    if (first == '-' || first == '\u2212') {
      start++;
    } else if (first == '(' && last == ')') {
      start++;
      end--;
    } else if (last == '-') {
      end--;
    } else {
      isNegative = false;
      start += first == '+' ? 1 : 0;
    }
    StringBuilder plain = new StringBuilder(isNegative ? "-" : "");
    int at = wholePart(text, start, end, mark, plain);
    if (at < 0) {
      return null;
    }
    boolean hasDigits = at > start;
    if (at < end && text.charAt(at) == mark.symbol) {
      plain.append('.');
      for (at++; at < end && isDigit(text.charAt(at)); at++) {
        plain.append(text.charAt(at));
        hasDigits = true;
      }
    }
    return hasDigits && (at == end || EXPONENT.matcher(text).region(at, end).matches())
        ? new BigDecimal(plain.append(text, at, end).toString())
        : null;
  }

  /** NaN or an infinity, and otherwise null. */
  static @Nullable Double special(String text) {
    if (text.equalsIgnoreCase("nan")) {
      return Double.NaN;
    } else if (text.length() <= "-infinity".length() && INFINITY.matcher(text).matches()) {
      return text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
    }
    return null;
  }

  static boolean mayBeCode(String numeral) {
    return CODE.matcher(numeral).matches();
  }

  /** Whether the nearest double still shows all of its digits. */
  static boolean fitsDouble(BigDecimal number) {
    double nearest = number.doubleValue();
    if (number.signum() == 0 || Double.isInfinite(nearest) || nearest == 0) {
      return number.signum() == 0;
    }
    BigDecimal digits = number.stripTrailingZeros();
    if (digits.precision() <= DOUBLE_DIGITS && Math.abs(nearest) >= Double.MIN_NORMAL) {
      return true;
    }
    BigDecimal error = new BigDecimal(nearest).subtract(digits).abs();
    // Before version 19, Java prints some doubles with a last digit that is not the nearest.
    return error.add(error).compareTo(digits.ulp()) <= 0
        || BigDecimal.valueOf(nearest).compareTo(digits) == 0;
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  /** Appends its digits and returns its end, or -1 if its groups are not those of a number. */
  private static int wholePart(
      String text, int start, int end, DecimalMark mark, StringBuilder plain) {
    char grouping = 0;
    int run = 0;
    int at = start;
    for (; at < end; at++) {
      char c = text.charAt(at);
      if (isDigit(c)) {
        plain.append(c);
        run++;
      } else if (c == mark.grouping || OTHER_GROUPINGS.indexOf(c) >= 0) {
        // Indian numbers have inner groups of two, as in 12,34,567.
        boolean fits =
            grouping == 0
                ? run >= 1 && run <= 3 && text.charAt(start) != '0'
                : c == grouping && (run == 3 || (run == 2 && c == ','));
        if (!fits) {
          return -1;
        }
        grouping = c;
        run = 0;
      } else {
        break;
      }
    }
    return grouping == 0 || run == 3 ? at : -1;
  }
}
