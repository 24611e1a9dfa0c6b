package io.moraine.format.value;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a file's spelling beyond one column's own values.
 *
 * @param mark as the user gave it, like {@code order} and {@code zone}
 * @param usualMark the mark that the file's other columns show, if they agree
 * @param doubtsPoints whether the file is of a kind that often has points between thousands
 */
public record Conventions(
    @Nullable DecimalMark mark,
    @Nullable DateOrder order,
    @Nullable ZoneId zone,
    @Nullable DecimalMark usualMark,
    boolean doubtsPoints) {

  /** How a column spells values of a type. Throws {@link BadValue} where that is ambiguous. */
  public Spelling spellingOf(Profile column, Type type) {
    return new Spelling(
        isNumeric(type) ? markOf(column) : DecimalMark.POINT,
        order != null || !Times.holdsDates(type) ? order : column.dates.order(),
        zone);
  }

  /** Refuses a value such as 1,234 where no survey of its column tells which number it is. */
  public void checkAlone(String written, Type type) {
    if (mark == null && isNumeric(type)) {
      String text = Blanks.strip(written);
      BigDecimal point = Numerals.read(text, DecimalMark.POINT);
      BigDecimal comma = Numerals.read(text, DecimalMark.COMMA);
      boolean isUsual = text.indexOf(',') < 0 && usualMark != DecimalMark.COMMA;
      if (point != null && comma != null && point.compareTo(comma) != 0 && !isUsual) {
        throw ambiguous(BadValue.shown(text));
      }
    }
  }

  private static boolean isNumeric(Type type) {
    return switch (type.typeId()) {
      case INTEGER, LONG, DECIMAL, FLOAT, DOUBLE -> true;
      default -> false;
    };
  }

  private static BadValue ambiguous(String value) {
    return new BadValue(
        value + " can have a decimal mark or a thousands separator",
        "Name the decimal mark with --decimal point or --decimal comma.");
  }

  DecimalMark markOf(Profile column) {
    Optional<DecimalMark> known = Optional.ofNullable(mark).or(column::shownMark);
    if (known.isPresent()) {
      return known.get();
    }
    // Digits are taken for thousands only where the other columns and the kind of file agree.
    DecimalMark ofKind = doubtsPoints ? DecimalMark.COMMA : DecimalMark.POINT;
    DecimalMark likely = requireNonNullElse(usualMark, DecimalMark.POINT);
    for (DecimalMark held : DecimalMark.values()) {
      Optional<Example> value = column.numbers.ambiguous(held);
      boolean isSettled =
          usualMark == null ? held == likely && held == ofKind : held == likely || likely == ofKind;
      if (value.isPresent() && !isSettled) {
        throw ambiguous(value.get().toString());
      }
    }
    return likely;
  }
}
