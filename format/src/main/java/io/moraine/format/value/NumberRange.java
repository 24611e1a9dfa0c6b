package io.moraine.format.value;

import java.math.BigDecimal;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** What a type needs to hold some numbers with all their digits. */
final class NumberRange {
  /** The most digits that fit in 64 bits. */
  private static final int SHORT_PRECISION = 18;

  /** Spreadsheets drop the last zero of a price. */
  private static final int MIN_SCALE = 2;

  /** With more places than any currency has, numbers are measurements, and the next have more. */
  private static final int MAX_MONEY_SCALE = 9;

  private int wholeDigits;
  private int scale;
  private boolean fitsLong = true;
  private boolean fitsDouble = true;
  private boolean needsDouble;
  private boolean hasExponent;

  void add(BigDecimal number) {
    int digits = number.signum() == 0 ? 1 : Math.max(1, number.precision() - number.scale());
    wholeDigits = Math.max(wholeDigits, digits);
    scale = Math.max(scale, number.scale());
    hasExponent |= number.scale() < 0;
    fitsLong &= digits <= SHORT_PRECISION || number.toBigInteger().bitLength() < Long.SIZE;
    fitsDouble = fitsDouble && Numerals.fitsDouble(number);
  }

  void addNaNOrInfinity() {
    needsDouble = true;
  }

  void add(NumberRange other) {
    wholeDigits = Math.max(wholeDigits, other.wholeDigits);
    scale = Math.max(scale, other.scale);
    fitsLong &= other.fitsLong;
    fitsDouble &= other.fitsDouble;
    needsDouble |= other.needsDouble;
    hasExponent |= other.hasExponent;
  }

  /** A type whose values would all leave this range as it is. */
  Optional<Type> covered() {
    int digits =
        Math.min(wholeDigits + scale, fitsDouble ? Numerals.DOUBLE_DIGITS : SHORT_PRECISION);
    return digits > scale ? Optional.of(Types.DecimalType.of(digits, scale)) : Optional.empty();
  }

  /** Empty if only text keeps every digit. */
  Optional<Type> type() {
    int places = scale == 0 ? 0 : Math.max(scale, MIN_SCALE);
    int digits = wholeDigits + places;
    boolean isExact = !needsDouble && digits <= Decimals.MAX_PRECISION;
    if (isExact && scale == 0 && fitsLong) {
      return Optional.of(Types.LongType.get());
    } else if (fitsDouble && (!isExact || scale > MAX_MONEY_SCALE || (hasExponent && !fitsLong))) {
      return Optional.of(Types.DoubleType.get());
    }
    return isExact
        ? Optional.of(
            Types.DecimalType.of(
                digits <= SHORT_PRECISION ? SHORT_PRECISION : Decimals.MAX_PRECISION, places))
        : Optional.empty();
  }
}
