package io.moraine.format.write;

import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.variants.Variant;
import org.jspecify.annotations.Nullable;

/** Hands records, as Iceberg's generic readers give them, to a writer. For one thread. */
public final class InternalRows {
  private final Type[] types;
  private final TableWriter writer;
  private long roughBytes;

  public InternalRows(Schema schema, TableWriter writer) {
    this.types = schema.columns().stream().map(Types.NestedField::type).toArray(Type[]::new);
    this.writer = writer;
  }

  public void add(Record row) {
    roughBytes = 0;
    Batch batch = writer.nextRow();
    for (int column = 0; column < types.length; column++) {
      batch.set(column, convert(types[column], row.get(column)));
    }
    writer.endRow(roughBytes);
  }

  private @Nullable Object convert(Type type, @Nullable Object value) {
    roughBytes += Long.BYTES;
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case DATE -> DateTimeUtil.daysFromDate((LocalDate) value);
      case TIME -> DateTimeUtil.microsFromTime((LocalTime) value);
      case TIMESTAMP ->
          value instanceof OffsetDateTime instant
              ? DateTimeUtil.microsFromTimestamptz(instant)
              : DateTimeUtil.microsFromTimestamp((LocalDateTime) value);
      case TIMESTAMP_NANO ->
          value instanceof OffsetDateTime instant
              ? DateTimeUtil.nanosFromTimestamptz(instant)
              : DateTimeUtil.nanosFromTimestamp((LocalDateTime) value);
      case STRUCT -> struct(type.asStructType(), (StructLike) value);
      case LIST -> list(type.asListType(), (Collection<?>) value);
      case MAP -> map(type.asMapType(), (Map<?, ?>) value);
      default -> measured(value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
    };
  }

  private Object measured(Object value) {
    if (value instanceof CharSequence text) {
      roughBytes += text.length();
    } else if (value instanceof ByteBuffer bytes) {
      roughBytes += bytes.remaining();
    } else if (value instanceof Variant variant) {
      roughBytes += variant.value().sizeInBytes();
    }
    return value;
  }

  private Row struct(Types.StructType type, StructLike struct) {
    @Nullable Object[] values = new Object[type.fields().size()];
    for (int at = 0; at < values.length; at++) {
      values[at] = convert(type.fields().get(at).type(), struct.get(at, Object.class));
    }
    return new Row(values);
  }

  private List<?> list(Types.ListType type, Collection<?> elements) {
    List<@Nullable Object> list = new ArrayList<>(elements.size());
    elements.forEach(element -> list.add(convert(type.elementType(), element)));
    return list;
  }

  private Map<?, ?> map(Types.MapType type, Map<?, ?> entries) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    entries.forEach(
        (key, value) -> map.put(convert(type.keyType(), key), convert(type.valueType(), value)));
    return map;
  }
}
