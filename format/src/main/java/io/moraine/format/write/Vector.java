package io.moraine.format.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One column of a batch of rows. Each row is set once, in order. */
abstract sealed class Vector {
  /** Up to this many digits, Parquet stores a decimal as an integer. */
  private static final int MAX_INTEGER_DIGITS = 18;

  final boolean[] isNull;

  private Vector(int capacity) {
    isNull = new boolean[capacity];
  }

  static Vector of(Type type, int capacity) {
    return switch (type.typeId()) {
      case STRING -> new Texts(capacity);
      case BOOLEAN, INTEGER, DATE, LONG, TIME, TIMESTAMP, TIMESTAMP_NANO, FLOAT, DOUBLE ->
          new Numbers(type, capacity);
      case DECIMAL ->
          ((Types.DecimalType) type).precision() <= MAX_INTEGER_DIGITS
              ? new Numbers(type, capacity)
              : new Others(capacity);
      default -> new Others(capacity);
    };
  }

  final void set(int row, @Nullable Object value) {
    if (value == null) {
      isNull[row] = true;

      skip(row);
    } else {
      put(row, value);
    }
  }

  final @Nullable Object get(int row) {
    return isNull[row] ? null : valueAt(row);
  }

  void clear(int rows) {
    Arrays.fill(isNull, 0, rows, false);
  }

  void skip(int row) { // Most kinds keep a slot for every row.
  }

  abstract void put(int row, Object value);

  abstract Object valueAt(int row);

  /** Whatever fits in 64 bits: a decimal's unscaled digits, and a float as the bits of a double. */
  static final class Numbers extends Vector {
    final long[] bits;
    private final Type type;

    private Numbers(Type type, int capacity) {
      super(capacity);
      this.type = type;
      bits = new long[capacity];
    }

    @Override
    void put(int row, Object value) {
      bits[row] =
          switch (type.typeId()) {
            case BOOLEAN -> (Boolean) value ? 1 : 0;
            case FLOAT, DOUBLE -> Double.doubleToLongBits(((Number) value).doubleValue());
            case DECIMAL ->
                ((BigDecimal) value)
                    .scaleByPowerOfTen(((Types.DecimalType) type).scale())
                    .longValueExact();
            default -> ((Number) value).longValue();
          };
    }

    @Override
    Object valueAt(int row) {
      long value = bits[row];
      return switch (type.typeId()) {
        case BOOLEAN -> Boolean.valueOf(value != 0);
        case INTEGER, DATE -> Integer.valueOf((int) value);
        case FLOAT -> Float.valueOf((float) Double.longBitsToDouble(value));
        case DOUBLE -> Double.valueOf(Double.longBitsToDouble(value));
        case DECIMAL -> BigDecimal.valueOf(value, ((Types.DecimalType) type).scale());
        default -> Long.valueOf(value);
      };
    }
  }

  /** Strings in UTF-8, one after another. */
  static final class Texts extends Vector {
    private static final int KEPT_BYTES = 1 << 20;

    /** Where each row starts, and so where the one before ends. */
    final int[] starts;

    byte[] bytes;

    /** One batch of long texts must not leave every column holding room for them. */
    @Override
    void clear(int rows) {
      super.clear(rows);
      if (bytes.length > KEPT_BYTES) {
        bytes = new byte[0];
      }
    }

    private Texts(int capacity) {
      super(capacity);
      starts = new int[capacity + 1];
      bytes = new byte[capacity * Long.BYTES];
    }

    void put(int row, char[] text, int start, int end) {
      int at = starts[row];
      byte[] into = room(at + end - start);
      int seen = 0;
      for (int from = start; from < end; from++) {
        seen |= text[from];
        into[at++] = (byte) text[from];
      }
      starts[row + 1] = at;
      if (seen >= 0x80) {
        put(row, new String(text, start, end - start));
      }
    }

    @Override
    void put(int row, Object value) {
      byte[] encoded = value.toString().getBytes(UTF_8);
      starts[row + 1] = starts[row] + encoded.length;
      System.arraycopy(encoded, 0, room(starts[row + 1]), starts[row], encoded.length);
    }

    @Override
    void skip(int row) {
      starts[row + 1] = starts[row];
    }

    @Override
    Object valueAt(int row) {
      return new String(bytes, starts[row], starts[row + 1] - starts[row], UTF_8);
    }

    private byte[] room(int length) {
      if (length > bytes.length) {
        bytes = Arrays.copyOf(bytes, Math.max(length, bytes.length * 2));
      }
      return bytes;
    }
  }

  /** Nested values, bytes, UUIDs and long decimals. */
  static final class Others extends Vector {
    private final Object[] values;

    private Others(int capacity) {
      super(capacity);
      values = new Object[capacity];
    }

    @Override
    void put(int row, Object value) {
      values[row] = value;
    }

    @Override
    void clear(int rows) {
      super.clear(rows);
      Arrays.fill(values, 0, rows, null);
    }

    @Override
    Object valueAt(int row) {
      return values[row];
    }
  }
}
