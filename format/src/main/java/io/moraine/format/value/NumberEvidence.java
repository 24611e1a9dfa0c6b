package io.moraine.format.value;

import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** What a column's numbers say of their decimal mark, and their range under either. */
final class NumberEvidence {
  private final NumberRange underPoint = new NumberRange();
  private final NumberRange underComma = new NumberRange();
  private long onlyPoint;
  private long onlyComma;
  private @Nullable Example firstOnlyPoint;
  private @Nullable Example firstOnlyComma;
  private @Nullable Example eitherWithPoint;
  private @Nullable Example eitherWithComma;
  private boolean hasDottedGroups;

  /** Returns whether the stripped text is a number. */
  boolean add(String text, long line) {
    BigDecimal point = Numerals.read(text, DecimalMark.POINT);
    boolean hasComma = text.indexOf(',') >= 0;
    boolean hasMark = hasComma || text.indexOf('.') >= 0;
    BigDecimal comma = hasMark ? Numerals.read(text, DecimalMark.COMMA) : point;
    if (point == null && comma == null) {
      if (Numerals.special(text) == null) {
        return false;
      }
      underPoint.addNaNOrInfinity();
      underComma.addNaNOrInfinity();
      return true;
    }
    if (point != null) {
      underPoint.add(point);
    }
    if (comma != null) {
      underComma.add(comma);
    }
    if (comma == null) {
      firstOnlyPoint = onlyPoint++ == 0 ? new Example(text, line) : firstOnlyPoint;
    } else if (point == null && !hasComma) {
      // 192.168.100.200 is no evidence of a decimal comma.
      hasDottedGroups = true;
    } else if (point == null) {
      firstOnlyComma = onlyComma++ == 0 ? new Example(text, line) : firstOnlyComma;
    } else if (hasComma) {
      eitherWithComma = eitherWithComma == null ? new Example(text, line) : eitherWithComma;
    } else if (hasMark) {
      eitherWithPoint = eitherWithPoint == null ? new Example(text, line) : eitherWithPoint;
    }
    return true;
  }

  /** A number of a format that has only one way to spell it. */
  void addExact(String text) {
    BigDecimal number = Numerals.read(text, DecimalMark.POINT);
    for (NumberRange range : List.of(underPoint, underComma)) {
      if (number != null) {
        range.add(number);
      } else if (Numerals.special(text) != null) {
        range.addNaNOrInfinity();
      } else {
        throw new BadValue(BadValue.shown(text) + " is too long for a number", null);
      }
    }
  }

  /** A type whose plain values are all within what was seen. */
  Optional<Type> covered() {
    boolean isOpen = eitherWithPoint != null || eitherWithComma != null || hasDottedGroups;
    return shownMark().isEmpty() && isOpen
        ? Optional.empty()
        : range(shownMark().orElse(DecimalMark.POINT)).covered();
  }

  /** One more of the values that {@link #covered} describes. */
  void addFamiliar() {
    if (onlyComma > onlyPoint) {
      onlyComma++;
    } else if (onlyPoint > 0) {
      onlyPoint++;
    }
  }

  /** The mark that most of the telling values have. */
  Optional<DecimalMark> shownMark() {
    return onlyPoint + onlyComma == 0
        ? Optional.empty()
        : Optional.of(onlyComma > onlyPoint ? DecimalMark.COMMA : DecimalMark.POINT);
  }

  /** A value such as 1,234 or 1.234, which is another number under the other mark. */
  Optional<Example> ambiguous(DecimalMark holding) {
    return Optional.ofNullable(holding == DecimalMark.POINT ? eitherWithPoint : eitherWithComma);
  }

  /** A value that is a number only under the other mark. */
  Optional<Example> contradicting(DecimalMark mark) {
    return Optional.ofNullable(mark == DecimalMark.POINT ? firstOnlyComma : firstOnlyPoint);
  }

  boolean needsComma() {
    return hasDottedGroups;
  }

  NumberRange range(DecimalMark mark) {
    return mark == DecimalMark.POINT ? underPoint : underComma;
  }
}
