package io.moraine.format.cells;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Reads back what {@link Cells} wrote, in Iceberg's generic form. */
public final class CellReader {
  private final ByteBuffer in;

  public CellReader(byte[] bytes, int from) {
    in = ByteBuffer.wrap(bytes).position(from);
  }

  public int position() {
    return in.position();
  }

  /** One value for each field. */
  public Record readFields(Types.StructType type) {
    Record record = GenericRecord.create(type);
    List<Types.NestedField> fields = type.fields();
    for (int i = 0; i < fields.size(); i++) {
      record.set(i, read(fields.get(i).type()));
    }
    return record;
  }

  public @Nullable Object read(Type type) {
    if (!isPresent()) {
      return null;
    }
    return switch (type.typeId()) {
      case BOOLEAN -> number() != 0;
      case INTEGER -> (int) number();
      case LONG -> number();
      case FLOAT -> (float) Double.longBitsToDouble(Cells.flipNegative(number()));
      case DOUBLE -> Double.longBitsToDouble(Cells.flipNegative(number()));
      case DATE -> LocalDate.ofEpochDay(number());
      case TIME -> DateTimeUtil.timeFromMicros(number());
      case TIMESTAMP ->
          ((Types.TimestampType) type).shouldAdjustToUTC()
              ? DateTimeUtil.timestamptzFromMicros(number())
              : DateTimeUtil.timestampFromMicros(number());
      case TIMESTAMP_NANO ->
          ((Types.TimestampNanoType) type).shouldAdjustToUTC()
              ? DateTimeUtil.timestamptzFromNanos(number())
              : DateTimeUtil.timestampFromNanos(number());
      case DECIMAL -> decimal(((Types.DecimalType) type).scale());
      case STRING -> new String(binary(), UTF_8);
      case UUID -> UUIDUtil.convert(binary());
      case FIXED -> binary();
      case VARIANT -> VariantBytes.read(binary());
      case STRUCT -> readFields(type.asStructType());
      case LIST -> list(type.asListType());
      case MAP -> map(type.asMapType());
      default -> ByteBuffer.wrap(binary());
    };
  }

  private boolean isPresent() {
    return in.get() == Cells.PRESENT;
  }

  private long number() {
    return in.getLong() ^ Long.MIN_VALUE;
  }

  private BigDecimal decimal(int scale) {
    byte[] bytes =
        ByteBuffer.allocate(2 * Long.BYTES).putLong(number()).putLong(in.getLong()).array();
    return new BigDecimal(new BigInteger(bytes), scale);
  }

  private byte[] binary() {
    var value = new ByteArrayOutputStream();
    while (true) {
      int start = in.position();
      int zero = start;
      while (in.get(zero) != 0) {
        zero++;
      }
      int escaped = in.get(zero + 1);
      value.write(in.array(), start, zero - start + escaped);
      in.position(zero + 2);
      if (escaped == 0) {
        return value.toByteArray();
      }
    }
  }

  private List<@Nullable Object> list(Types.ListType type) {
    List<@Nullable Object> list = new ArrayList<>();
    while (isPresent()) {
      list.add(read(type.elementType()));
    }
    return list;
  }

  private Map<@Nullable Object, @Nullable Object> map(Types.MapType type) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    while (isPresent()) {
      map.put(read(type.keyType()), read(type.valueType()));
    }
    return map;
  }
}
