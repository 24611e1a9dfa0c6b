package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.HexFormat;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads a column's default value. A value that the type would have to round is refused. */
final class DefaultValues {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})?");
  private static final Pattern BELOW_MICROSECONDS = Pattern.compile("\\.\\d{6}0*[1-9]");
  private static final int UUID_CHARS = 36;

  private DefaultValues() {}

  static Literal<?> parse(Types.NestedField field, String text) {
    Type type = field.type();
    try {
      Literal<?> value = literal(type, text);
      if (value != null) {
        return value;
      }
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      // Refused below, in the same words as a value that is merely out of range.
    }
    throw new DataException(
        "'%s' cannot be the default of %s, which has the type %s"
            .formatted(text, field.name(), Columns.typeName(type)),
        example(type));
  }

  private static @Nullable Literal<?> literal(Type type, String text) {
    return switch (type.typeId()) {
      case BOOLEAN ->
          text.matches("(?i)true|false") ? Literal.of(Boolean.parseBoolean(text)) : null;
      case INTEGER -> Literal.of(number(text).intValueExact());
      case LONG -> Literal.of(number(text).longValueExact());
      case FLOAT -> {
        float value = number(text).floatValue();
        yield Float.isFinite(value) ? Literal.of(value) : null;
      }
      case DOUBLE -> {
        double value = number(text).doubleValue();
        yield Double.isFinite(value) ? Literal.of(value) : null;
      }
      case DECIMAL -> {
        var decimal = (Types.DecimalType) type;
        BigDecimal value = number(text).setScale(decimal.scale(), RoundingMode.UNNECESSARY);
        yield value.precision() <= decimal.precision() ? Literal.of(value) : null;
      }
      case STRING, DATE -> Literal.of(text).to(type);
      case UUID -> text.length() == UUID_CHARS ? Literal.of(text).to(type) : null;
      case TIME, TIMESTAMP ->
          BELOW_MICROSECONDS.matcher(text).find()
              ? null
              : Literal.of(text.replace(' ', 'T')).to(type);
      case TIMESTAMP_NANO -> Literal.of(text.replace(' ', 'T')).to(type);
      case BINARY, FIXED -> Literal.of(ByteBuffer.wrap(HexFormat.of().parseHex(text))).to(type);
      default -> null;
    };
  }

  private static BigDecimal number(String text) {
    if (!NUMBER.matcher(text).matches()) {
      throw new NumberFormatException(text);
    }
    return new BigDecimal(text);
  }

  private static String example(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> "Give true or false.";
      case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> "Give a number that the type holds exactly.";
      case DATE -> "Give a date such as 2026-03-01.";
      case TIME -> "Give a time such as 18:30:00.";
      case TIMESTAMP, TIMESTAMP_NANO ->
          "Give a time such as 2026-03-01T18:30:00, with Z or +01:00 after it if the type has a"
              + " zone.";
      case UUID -> "Give a UUID with its hyphens.";
      case BINARY, FIXED -> "Give the bytes in hexadecimal.";
      default -> "A column of this type cannot have a default.";
    };
  }
}
