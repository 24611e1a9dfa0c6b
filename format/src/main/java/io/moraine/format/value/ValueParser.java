package io.moraine.format.value;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.Base64;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads text as a value of one primitive type, in Iceberg's internal form. */
public final class ValueParser {
  private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1");
  private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final Pattern COMPACT_DATE = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)");
  private static final Pattern NULL_LIKE =
      Pattern.compile("(?i)n/?a|null|none|nil|nan|-+|\\?|\\\\N|#.*");

  private final Type type;
  private final Spelling spelling;

  public ValueParser(Type type, Spelling spelling) {
    this.type = type;
    this.spelling = spelling;
  }

  /** Null for blank text where that is no value of the type. Throws {@link BadValue}. */
  public @Nullable Object parse(String written) {
    if (type.typeId() == Type.TypeID.STRING) {
      return written;
    }
    String text = Blanks.strip(written);
    if (text.isEmpty() && type.typeId() != Type.TypeID.BINARY) {
      return null;
    }
    return switch (type.typeId()) {
      case BOOLEAN -> truth(text);
      case INTEGER, LONG, DECIMAL -> exact(number(text), text);
      case FLOAT, DOUBLE -> approximate(text);
      case DATE, TIMESTAMP, TIMESTAMP_NANO -> moment(text);
      case TIME -> Times.stored(required(Moment.readTime(text), text, "a time"));
      case UUID ->
          UUID.fromString(
              required(UUID_TEXT.matcher(text).matches() ? text : null, text, "a UUID"));
      case BINARY, FIXED, GEOMETRY, GEOGRAPHY -> bytes(base64(text));
      default ->
          throw new BadValue(
              "a column of type %s takes no value from a file".formatted(type), null);
    };
  }

  /** For a column of bytes. */
  public ByteBuffer bytes(ByteBuffer bytes) {
    if (type instanceof Types.FixedType fixed && bytes.remaining() != fixed.length()) {
      throw new BadValue("%d bytes do not fit %s".formatted(bytes.remaining(), type), null);
    }
    return bytes;
  }

  private Boolean truth(String text) {
    String word = text.toLowerCase(Locale.ROOT);
    boolean isKnown = TRUE.contains(word) || FALSE.contains(word);
    return required(isKnown ? (Boolean) TRUE.contains(word) : null, text, "true or false");
  }

  private BigDecimal number(String text) {
    return required(Numerals.read(text, spelling.mark()), text, "a number");
  }

  private Object exact(BigDecimal number, String text) {
    int scale = type instanceof Types.DecimalType decimal ? decimal.scale() : 0;
    if (number.stripTrailingZeros().scale() > scale) {
      throw new BadValue(
          "%s has more decimal places than %s holds".formatted(BadValue.shown(text), type),
          "Nothing is rounded. Mend the value, or load into a column of another type.");
    }
    BigDecimal scaled = number.setScale(scale, RoundingMode.UNNECESSARY);
    int bits = scaled.unscaledValue().bitLength();
    if (type instanceof Types.DecimalType decimal && scaled.precision() <= decimal.precision()) {
      return scaled;
    } else if (type.typeId() == Type.TypeID.INTEGER && bits < Integer.SIZE) {
      return scaled.intValue();
    } else if (type.typeId() == Type.TypeID.LONG && bits < Long.SIZE) {
      return scaled.longValue();
    }
    throw tooLarge(text);
  }

  private Object approximate(String text) {
    Double special = Numerals.special(text);
    boolean isFloat = type.typeId() == Type.TypeID.FLOAT;
    if (special != null) {
      return isFloat ? (Object) special.floatValue() : special;
    }
    BigDecimal number = number(text);
    // Through text, as BigDecimal's own conversions are not always the nearest.
    String plain = number.signum() == 0 && text.startsWith("-") ? "-0" : number.toString();
    double value = isFloat ? Float.parseFloat(plain) : Double.parseDouble(plain);
    if (value == 0 && number.signum() != 0) {
      throw new BadValue("%s is too small for %s".formatted(BadValue.shown(text), type), null);
    }
    // A whole number that comes out as another is an id, and would be a wrong one.
    if (Double.isInfinite(value)
        || (text.chars().allMatch(c -> Numerals.isDigit((char) c) || c == '-')
            && new BigDecimal(value).compareTo(number) != 0
            && (isFloat || !Numerals.fitsDouble(number)))) {
      throw tooLarge(text);
    }
    return isFloat ? (Object) (float) value : value;
  }

  private Object moment(String text) {
    Matcher compact = COMPACT_DATE.matcher(text);
    Moment moment = Moment.read(compact.matches() ? compact.replaceFirst("$1-$2-$3") : text);
    String kind = type.typeId() == Type.TypeID.DATE ? "a date" : "a timestamp";
    if (moment == null && Numerals.read(text, spelling.mark()) != null) {
      throw new BadValue(
          "%s is a number, not %s".formatted(BadValue.shown(text), kind),
          "Spreadsheets count days and programs seconds, each from its own start. Export the column"
              + " as dates.");
    }
    moment = required(moment, text, kind);
    DateOrder order = spelling.order();
    if (order == null
        && moment.fixedOrder() == null
        && !moment.isLikelyDayFirst()
        && (moment.hasShortYear() || moment.first() != moment.second())) {
      throw new BadValue(
          BadValue.shown(text) + " can be read in more than one order", DateEvidence.ORDER_HINT);
    }
    LocalDate date = moment.date(requireNonNullElse(order, DateOrder.DMY));
    String reading =
        moment.fixedOrder() == null && order != null
            ? " in the order " + order.name().toLowerCase(Locale.ROOT)
            : "";
    return Times.stored(
        required(date, text, "a day of the calendar" + reading)
            .atTime(requireNonNullElse(moment.time(), LocalTime.MIDNIGHT)),
        moment.offset(),
        type,
        spelling.zone());
  }

  private static ByteBuffer base64(String text) {
    try {
      return ByteBuffer.wrap(Base64.getDecoder().decode(text));
    } catch (IllegalArgumentException e) {
      throw new BadValue(BadValue.shown(text) + " is not bytes in base64", null);
    }
  }

  private BadValue tooLarge(String text) {
    return new BadValue(
        "%s has too many digits for %s".formatted(BadValue.shown(text), type),
        "`moraine table alter --help` tells how to widen a column.");
  }

  private static <T> T required(@Nullable T value, String text, String kind) {
    if (value == null) {
      throw new BadValue(
          "%s is not %s".formatted(BadValue.shown(text), kind),
          NULL_LIKE.matcher(text).matches()
              ? "If it stands for no value, name it with --null."
              : null);
    }
    return value;
  }
}
