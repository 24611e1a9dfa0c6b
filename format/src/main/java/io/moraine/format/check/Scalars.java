package io.moraine.format.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.format.rows.DataException;
import io.moraine.format.scan.GenericValues;
import io.moraine.format.value.BadValue;
import io.moraine.format.value.DecimalMark;
import io.moraine.format.value.Spelling;
import io.moraine.format.value.ValueParser;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;

/**
 * Order and equality of generic values of one {@link Family}, as DuckDB has them: the two zeros are
 * equal, NaN equals itself and is the largest number, and text and UUIDs go by unsigned bytes.
 */
final class Scalars {
  private static final Spelling PLAIN = new Spelling(DecimalMark.POINT, null, null);
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d{1,100}(\\.\\d{0,100})?|\\.\\d{1,100})([eE][+-]?\\d{1,3})?");
  private static final BigDecimal MIN_LONG = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

  private Scalars() {}

  /** A constant that must be a value of the column's type. */
  static Object value(Column column, String text) {
    String reason = "it is blank";
    try {
      // In a policy 1,000 is more likely two values than one.
      if (Family.of(column.type()) == Family.EXACT && !NUMBER.matcher(text).matches()) {
        throw new BadValue(BadValue.shown(text) + " is not a number", null);
      }
      Object value =
          GenericValues.of(column.type(), new ValueParser(column.type(), PLAIN).parse(text));
      if (value != null) {
        return value;
      }
    } catch (BadValue e) {
      reason = String.valueOf(e.getMessage());
    }
    throw new DataException(
        "A constant does not fit the %s column %s: %s"
            .formatted(column.type(), column.name(), reason));
  }

  /** As {@link #value}, but any number bounds integers and decimals, and is not rounded. */
  static Object bound(Column column, String text) {
    if (Family.of(column.type()) == Family.EXACT && NUMBER.matcher(text).matches()) {
      return narrowed(new BigDecimal(text));
    }
    Object bound = value(column, text);
    if (isNaN(bound)) {
      throw new DataException("NaN cannot be a bound of " + column.name());
    }
    return bound;
  }

  static boolean isNaN(Object value) {
    return isFloating(value) && Double.isNaN(((Number) value).doubleValue());
  }

  static boolean isWhole(Object value) {
    return value instanceof Integer || value instanceof Long;
  }

  @SuppressWarnings("unchecked") // What remains are two values of one comparable class.
  static int compare(Object left, Object right) {
    if (isWhole(left) && isWhole(right)) {
      return Long.compare(((Number) left).longValue(), ((Number) right).longValue());
    } else if (isFloating(left)) {
      return Double.compare(unsignedZero(left), unsignedZero(right));
    } else if (left instanceof Number) {
      return decimal(left).compareTo(decimal(right));
    } else if (left instanceof String text) {
      return Comparators.charSequences().compare(text, (String) right);
    } else if (left instanceof OffsetDateTime time) {
      return OffsetDateTime.timeLineOrder().compare(time, (OffsetDateTime) right);
    } else if (left instanceof UUID || left instanceof ByteBuffer || left instanceof byte[]) {
      return Arrays.compareUnsigned(bytes(left), bytes(right));
    }
    return ((Comparable<Object>) left).compareTo(right);
  }

  /** Equal exactly for equal values. The caller must not change the array. */
  static byte[] bytes(Object value) {
    if (isWhole(value)) {
      return bytesOf(((Number) value).longValue());
    } else if (value instanceof String text) {
      return text.getBytes(UTF_8);
    } else if (isFloating(value)) {
      return bytesOf(Double.doubleToLongBits(unsignedZero(value)));
    } else if (value instanceof BigDecimal number) {
      // The padding keeps the text of a fraction from being as long as a whole number's bytes.
      return narrowed(number) instanceof Long whole
          ? bytesOf(whole)
          : (number.stripTrailingZeros() + " ".repeat(Long.BYTES)).getBytes(UTF_8);
    } else if (value instanceof UUID uuid) {
      return UUIDUtil.convert(uuid);
    } else if (value instanceof ByteBuffer buffer) {
      return ByteBuffers.toByteArray(buffer);
    } else if (value instanceof byte[] array) {
      return array;
    } else if (value instanceof Boolean truth) {
      return new byte[] {(byte) (truth ? 1 : 0)};
    } else if (value instanceof LocalTime time) {
      return bytesOf(time.toNanoOfDay());
    }
    Instant instant = instant(value);
    return ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
        .putLong(instant.getEpochSecond())
        .putInt(instant.getNano())
        .array();
  }

  /** A date stands for its start, and whatever has no zone is in UTC. */
  static Instant instant(Object value) {
    if (value instanceof LocalDate date) {
      return date.atStartOfDay().toInstant(ZoneOffset.UTC);
    }
    return value instanceof LocalDateTime local
        ? local.toInstant(ZoneOffset.UTC)
        : ((OffsetDateTime) value).toInstant();
  }

  static BigDecimal decimal(Object number) {
    return number instanceof BigDecimal exact
        ? exact
        : BigDecimal.valueOf(((Number) number).longValue());
  }

  /** A long where that is the same number. */
  private static Object narrowed(BigDecimal number) {
    boolean fits =
        number.stripTrailingZeros().scale() <= 0
            && number.compareTo(MIN_LONG) >= 0
            && number.compareTo(MAX_LONG) <= 0;
    return fits ? (Object) number.longValue() : number;
  }

  private static boolean isFloating(Object value) {
    return value instanceof Double || value instanceof Float;
  }

  private static double unsignedZero(Object number) {
    return ((Number) number).doubleValue() + 0.0;
  }

  private static byte[] bytesOf(long number) {
    // With the sign flipped, samples come in the order of their numbers.
    return ByteBuffer.allocate(Long.BYTES).putLong(number ^ Long.MIN_VALUE).array();
  }
}
