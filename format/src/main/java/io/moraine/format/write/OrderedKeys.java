package io.moraine.format.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortKey;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;

/** A row's place in a sort order, as bytes that compare the way that the rows do. */
final class OrderedKeys implements RowOrder {
  /** Holds the 38 digits of any decimal. */
  private static final int DECIMAL_BYTES = 16;

  private final List<SortField> fields;
  private final SortKey values;
  private final ByteArrayOutputStream key = new ByteArrayOutputStream();
  private int flip;

  OrderedKeys(Schema schema, SortOrder order) {
    fields = order.fields();
    values = new SortKey(schema, order);
  }

  @Override
  public byte[] keyOf(int group, StructLike row) {
    key.reset();
    flip = 0;
    put(group, Integer.BYTES);
    values.wrap(row);
    for (int i = 0; i < fields.size(); i++) {
      Object value = values.get(i, Object.class);
      boolean nullsFirst = fields.get(i).nullOrder() == NullOrder.NULLS_FIRST;
      key.write((value == null) == nullsFirst ? 0 : 1);
      if (value != null) {
        flip = fields.get(i).direction() == SortDirection.DESC ? 0xff : 0;
        put(value);
      }
    }
    return key.toByteArray();
  }

  private void put(Object value) {
    if (value instanceof Integer || value instanceof Long) {
      put(((Number) value).longValue() ^ Long.MIN_VALUE, Long.BYTES);
    } else if (value instanceof Float || value instanceof Double) {
      long bits = Double.doubleToLongBits(((Number) value).doubleValue());
      put(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE, Long.BYTES);
    } else if (value instanceof BigDecimal decimal) {
      BigInteger digits = decimal.unscaledValue();
      put(digits.shiftRight(Long.SIZE).longValue() ^ Long.MIN_VALUE, DECIMAL_BYTES / 2);
      put(digits.longValue(), DECIMAL_BYTES / 2);
    } else if (value instanceof Boolean truth) {
      put(truth ? 1 : 0, 1);
    } else if (value instanceof UUID uuid) {
      putTerminated(UUIDUtil.convert(uuid));
    } else if (value instanceof ByteBuffer bytes) {
      putTerminated(ByteBuffers.toByteArray(bytes));
    } else {
      putTerminated(value.toString().getBytes(UTF_8));
    }
  }

  /** Zeros are escaped, so that the end of a value comes before any longer one. */
  private void putTerminated(byte[] bytes) {
    for (byte next : bytes) {
      put(next, 1);
      if (next == 0) {
        put(1, 1);
      }
    }
    put(0, 2);
  }

  private void put(long bits, int bytes) {
    for (int shift = (bytes - 1) * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      key.write((int) (bits >> shift) ^ flip);
    }
  }
}
