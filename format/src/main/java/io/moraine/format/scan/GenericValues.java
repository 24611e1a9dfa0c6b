package io.moraine.format.scan;

import java.nio.ByteBuffer;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Brings values into the classes that Iceberg's generic records use for their types. */
public final class GenericValues {
  private GenericValues() {}

  /** Takes Iceberg's internal form, as in partitions, defaults and metadata tables. */
  public static @Nullable Object of(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case STRUCT -> record(type.asStructType(), (StructLike) value);
      case LIST ->
          ((Collection<?>) value)
              .stream().map(element -> of(type.asListType().elementType(), element)).toList();
      case MAP -> map(type.asMapType(), (Map<?, ?>) value);
      case STRING -> value.toString();
      case LONG -> ((Number) value).longValue();
      case DOUBLE -> ((Number) value).doubleValue();
      case UUID -> value instanceof UUID ? value : uuid(bytes(value));
      case BINARY -> bytes(value);
      case FIXED -> ByteBuffers.toByteArray(bytes(value));
      case DATE, TIME ->
          value instanceof Number ? GenericDataUtil.internalToGeneric(type, value) : value;
      case TIMESTAMP, TIMESTAMP_NANO -> timestamp(type, value);
      default -> value;
    };
  }

  /** Whether a timestamp type, of either precision, is an instant. */
  public static boolean hasZone(Type type) {
    return type.equals(Types.TimestampType.withZone())
        || type.equals(Types.TimestampNanoType.withZone());
  }

  static Record record(Types.StructType type, StructLike struct) {
    Record record = GenericRecord.create(type);
    for (int at = 0; at < record.size(); at++) {
      record.set(at, of(type.fields().get(at).type(), struct.get(at, Object.class)));
    }
    return record;
  }

  /**
   * Iceberg's readers go by the file's type. So they give bytes for a UUID that lacks its
   * annotation, and an instant for every INT96 timestamp.
   */
  static CloseableIterable<Record> conforming(CloseableIterable<Record> rows, Schema schema) {
    List<Types.NestedField> columns = schema.columns();
    int[] doubtful =
        IntStream.range(0, columns.size())
            .filter(at -> isDoubtful(columns.get(at).type()))
            .toArray();
    return CloseableIterable.transform(
        rows,
        row -> {
          for (int at : doubtful) {
            row.set(at, of(columns.get(at).type(), row.get(at)));
          }
          return row;
        });
  }

  private static boolean isDoubtful(Type type) {
    return switch (type.typeId()) {
      case UUID, TIMESTAMP, TIMESTAMP_NANO -> true;
      case STRUCT, LIST, MAP ->
          type.asNestedType().fields().stream().anyMatch(field -> isDoubtful(field.type()));
      default -> false;
    };
  }

  private static Object timestamp(Type type, Object value) {
    if (value instanceof OffsetDateTime instant) {
      return hasZone(type) ? instant : instant.toLocalDateTime();
    } else if (value instanceof LocalDateTime local) {
      return hasZone(type) ? local.atOffset(ZoneOffset.UTC) : local;
    }
    return GenericDataUtil.internalToGeneric(type, value);
  }

  private static Map<?, ?> map(Types.MapType type, Map<?, ?> entries) {
    Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
    entries.forEach((key, value) -> map.put(of(type.keyType(), key), of(type.valueType(), value)));
    return map;
  }

  private static ByteBuffer bytes(Object value) {
    return value instanceof byte[] array ? ByteBuffer.wrap(array) : (ByteBuffer) value;
  }

  private static UUID uuid(ByteBuffer bytes) {
    ByteBuffer bigEndian = bytes.duplicate();
    return new UUID(bigEndian.getLong(), bigEndian.getLong());
  }
}
