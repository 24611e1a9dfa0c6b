package io.moraine.format.cells;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.Variant;
import org.jspecify.annotations.Nullable;

/**
 * Encodes values so that two of one type are equal exactly when their bytes are, and sort as their
 * unsigned bytes do. Null comes first, all NaNs are one value, -0.0 is not 0.0, and the order of a
 * map's entries does not count. No encoding is a prefix of another.
 */
public final class Cells {
  /** The size of a null. Every other value is longer. */
  public static final int NULL_BYTES = 1;

  static final byte ABSENT = 0;
  static final byte PRESENT = 1;

  private Cells() {}

  /** Takes a value in Iceberg's generic form or its internal one, as a LocalDate or as days. */
  public static void write(Type type, @Nullable Object value, CellBuffer out) {
    if (value == null) {
      out.mark(ABSENT);
      return;
    }
    out.mark(PRESENT);
    if (isNumber(type)) {
      out.number(number(type, value));
    } else if (value instanceof BigDecimal decimal) {
      out.decimal(unscaled(type, decimal));
    } else if (type.isStructType()) {
      List<Types.NestedField> fields = type.asStructType().fields();
      for (int i = 0; i < fields.size(); i++) {
        write(fields.get(i).type(), ((StructLike) value).get(i, Object.class), out);
      }
    } else if (type.isListType()) {
      for (Object element : (Collection<?>) value) {
        out.mark(PRESENT);
        write(type.asListType().elementType(), element, out);
      }
      out.mark(ABSENT);
    } else if (type.isMapType()) {
      writeMap(type.asMapType(), (Map<?, ?>) value, out);
    } else {
      byte[] bytes = bytes(value);
      out.binary(bytes, 0, bytes.length);
    }
  }

  private static void writeMap(Types.MapType type, Map<?, ?> map, CellBuffer out) {
    List<byte[]> entries = new ArrayList<>();
    var entry = new CellBuffer();
    map.forEach(
        (key, value) -> {
          entry.clear();
          write(type.keyType(), key, entry);
          write(type.valueType(), value, entry);
          entries.add(entry.toArray());
        });
    entries.sort(Arrays::compareUnsigned);
    for (byte[] bytes : entries) {
      out.mark(PRESENT);
      out.append(bytes, 0, bytes.length);
    }
    out.mark(ABSENT);
  }

  /** Whether {@link #number} stands for the values of this type. */
  static boolean isNumber(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DATE, TIME, TIMESTAMP, TIMESTAMP_NANO -> true;
      default -> false;
    };
  }

  static long number(Type type, Object value) {
    boolean inNanos = type.typeId() == Type.TypeID.TIMESTAMP_NANO;
    if (value instanceof Float || value instanceof Double) {
      return ordered(((Number) value).doubleValue());
    } else if (value instanceof Number whole) {
      return whole.longValue();
    } else if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    } else if (value instanceof LocalDate date) {
      return date.toEpochDay();
    } else if (value instanceof LocalTime time) {
      return DateTimeUtil.microsFromTime(time);
    }
    Instant instant =
        value instanceof LocalDateTime local
            ? local.toInstant(ZoneOffset.UTC)
            : ((OffsetDateTime) value).toInstant();
    return inNanos
        ? instant.getEpochSecond() * 1_000_000_000 + instant.getNano()
        : instant.getEpochSecond() * 1_000_000 + instant.getNano() / 1000;
  }

  static long ordered(double value) {
    return flipNegative(Double.doubleToLongBits(value));
  }

  /** Its own inverse. */
  static long flipNegative(long bits) {
    return bits ^ ((bits >> (Long.SIZE - 1)) & Long.MAX_VALUE);
  }

  static BigInteger unscaled(Type type, BigDecimal value) {
    return value
        .setScale(((Types.DecimalType) type).scale(), RoundingMode.UNNECESSARY)
        .unscaledValue();
  }

  static byte[] bytes(Object value) {
    if (value instanceof CharSequence text) {
      return text.toString().getBytes(UTF_8);
    } else if (value instanceof ByteBuffer buffer) {
      return ByteBuffers.toByteArray(buffer);
    } else if (value instanceof UUID uuid) {
      return UUIDUtil.convert(uuid);
    } else if (value instanceof Variant variant) {
      return VariantBytes.of(variant);
    }
    return (byte[]) value;
  }
}
