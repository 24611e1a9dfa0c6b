package io.moraine.format.input;

import static java.util.Objects.requireNonNull;

import io.moraine.format.value.BadValue;
import io.moraine.format.value.Times;
import io.moraine.format.value.Utf8;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** A Parquet file's columns and rows in Iceberg's terms. */
final class ParquetColumns {
  private final ReadableSchema readable;
  private final Types.StructType read;
  private final Types.StructType type;

  ParquetColumns(MessageType schema) {
    readable = new ReadableSchema(schema);
    try {
      read = ParquetSchemaUtil.convert(readable.message()).asStruct();
      type = meantType(0, read).asStructType();
    } catch (RuntimeException e) {
      throw new BadValue("its schema has no form in Iceberg: " + e.getMessage(), null);
    }
  }

  /** It takes its pages from {@link #pagesOf}, and its rows must be {@link #corrected}. */
  ParquetValueReader<Record> newReader() {
    return GenericParquetReaders.buildReader(new Schema(read.fields()), readable.message());
  }

  PageReadStore pagesOf(PageReadStore rowGroup) {
    return readable.pagesOf(rowGroup);
  }

  Types.StructType type() {
    return type;
  }

  /** The row with what was read in a plainer form put right. Throws {@link BadValue}. */
  Object corrected(Record row) {
    return requireNonNull(corrected(row, type));
  }

  private static @Nullable Object corrected(@Nullable Object value, Type as) {
    if (value instanceof Record struct) {
      List<Types.NestedField> fields = as.asStructType().fields();
      for (int i = 0; i < fields.size(); i++) {
        try {
          struct.set(i, corrected(struct.get(i), fields.get(i).type()));
        } catch (BadValue e) {
          throw e.inside(fields.get(i).name());
        }
      }
    } else if (value instanceof List<?> items) {
      return as.isMapType()
          ? mapOf(items, as.asMapType())
          : items.stream().map(item -> corrected(item, as.asListType().elementType())).toList();
    } else if (value instanceof ByteBuffer bytes && as.typeId() == Type.TypeID.STRING) {
      return Utf8.decoded(bytes);
    } else if (value instanceof Integer bits && as.typeId() == Type.TypeID.LONG) {
      return Integer.toUnsignedLong(bits);
    } else if (value instanceof Long bits) {
      return ofLong(bits, as);
    }
    return value;
  }

  private static Object ofLong(Long bits, Type as) {
    return switch (as.typeId()) {
      case TIME -> LocalTime.ofNanoOfDay(bits);
      case DECIMAL -> new BigDecimal(Long.toUnsignedString(bits));
      case TIMESTAMP -> {
        OffsetDateTime time = Instant.ofEpochMilli(bits).atOffset(ZoneOffset.UTC);
        yield Times.hasZone(as) ? time : time.toLocalDateTime();
      }
      default -> bits;
    };
  }

  private static Map<?, ?> mapOf(List<?> pairs, Types.MapType as) {
    Map<@Nullable Object, @Nullable Object> entries = new LinkedHashMap<>();
    for (Object item : pairs) {
      Record pair = (Record) item;
      entries.put(corrected(pair.get(0), as.keyType()), corrected(pair.get(1), as.valueType()));
    }
    if (entries.size() < pairs.size()) {
      throw new BadValue("a map has one key twice", null);
    }
    return entries;
  }

  private Type meantType(int id, Type found) {
    if (found instanceof Types.StructType struct) {
      return Types.StructType.of(
          struct.fields().stream()
              .map(
                  field ->
                      Types.NestedField.optional(
                          field.fieldId(), field.name(), meantType(field.fieldId(), field.type())))
              .toList());
    } else if (found instanceof Types.ListType list) {
      Type element = meantType(list.elementId(), list.elementType());
      if (!readable.isMap(id)) {
        return Types.ListType.ofOptional(list.elementId(), element);
      }
      Types.NestedField key = element.asStructType().fields().get(0);
      Types.NestedField value = element.asStructType().fields().get(1);
      return Types.MapType.ofOptional(key.fieldId(), value.fieldId(), key.type(), value.type());
    }
    return readable.meantType(id).orElse(found);
  }
}
