package io.moraine.format.input;

import static java.util.Objects.requireNonNull;

import io.moraine.format.value.BadValue;
import java.math.BigDecimal;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** A Parquet schema in Iceberg's terms, with the types that Iceberg lacks mapped onto its own. */
final class ParquetColumns {
  private static final Type UNSIGNED_LONG = Types.DecimalType.of(20, 0);

  private final MessageType stored;
  private final Types.StructType type;

  /** By field id: the type that a column is, where it is read as another. */
  private final Map<Integer, Type> meant = new HashMap<>();

  private int lastId;

  ParquetColumns(MessageType schema) {
    stored = new MessageType(schema.getName(), numbered(schema));
    try {
      type = meantType(0, ParquetSchemaUtil.convert(stored).asStruct()).asStructType();
    } catch (RuntimeException e) {
      throw new BadValue("its schema has no form in Iceberg: " + e.getMessage(), null);
    }
  }

  /** With an id on every field, and only annotations that Iceberg's reader knows. */
  MessageType stored() {
    return stored;
  }

  Types.StructType type() {
    return type;
  }

  /** The row with what was read as a plain integer put right. */
  Object corrected(Record row) {
    return meant.isEmpty() ? row : requireNonNull(corrected(row, 0, type));
  }

  private @Nullable Object corrected(@Nullable Object value, int id, Type as) {
    if (value instanceof Record struct) {
      List<Types.NestedField> fields = as.asStructType().fields();
      for (int i = 0; i < fields.size(); i++) {
        struct.set(i, corrected(struct.get(i), fields.get(i).fieldId(), fields.get(i).type()));
      }
    } else if (value instanceof List<?> items) {
      Types.ListType list = as.asListType();
      return items.stream()
          .map(item -> corrected(item, list.elementId(), list.elementType()))
          .toList();
    } else if (value instanceof Map<?, ?> entries) {
      Types.MapType map = as.asMapType();
      Map<@Nullable Object, @Nullable Object> copy = new LinkedHashMap<>();
      entries.forEach(
          (key, inner) ->
              copy.put(
                  corrected(key, map.keyId(), map.keyType()),
                  corrected(inner, map.valueId(), map.valueType())));
      return copy;
    } else if (meant.containsKey(id) && value instanceof Integer bits) {
      return Integer.toUnsignedLong(bits);
    } else if (meant.containsKey(id) && value instanceof Long bits) {
      return as.equals(Types.TimeType.get())
          ? LocalTime.ofNanoOfDay(bits)
          : new BigDecimal(Long.toUnsignedString(bits));
    }
    return value;
  }

  private Type meantType(int id, Type read) {
    if (read instanceof Types.StructType struct) {
      return Types.StructType.of(
          struct.fields().stream()
              .map(
                  field ->
                      Types.NestedField.optional(
                          field.fieldId(), field.name(), meantType(field.fieldId(), field.type())))
              .toList());
    } else if (read instanceof Types.ListType list) {
      return Types.ListType.ofOptional(
          list.elementId(), meantType(list.elementId(), list.elementType()));
    } else if (read instanceof Types.MapType map) {
      return Types.MapType.ofOptional(
          map.keyId(),
          map.valueId(),
          meantType(map.keyId(), map.keyType()),
          meantType(map.valueId(), map.valueType()));
    }
    return meant.getOrDefault(id, read);
  }

  private List<org.apache.parquet.schema.Type> numbered(GroupType group) {
    List<org.apache.parquet.schema.Type> fields = new ArrayList<>();
    for (var field : group.getFields()) {
      int id = ++lastId;
      try {
        fields.add(
            field.isPrimitive()
                ? readable(field.asPrimitiveType(), id)
                : field.asGroupType().withNewFields(numbered(field.asGroupType())).withId(id));
      } catch (BadValue e) {
        throw e.inside(field.getName());
      }
    }
    return fields;
  }

  private PrimitiveType readable(PrimitiveType column, int id) {
    LogicalTypeAnnotation annotation = column.getLogicalTypeAnnotation();
    if (annotation instanceof Float16LogicalTypeAnnotation
        || annotation instanceof IntervalLogicalTypeAnnotation) {
      throw new BadValue(
          "Iceberg has no type for Parquet's " + annotation, "Export it as another type.");
    } else if (annotation instanceof UnknownLogicalTypeAnnotation) {
      meant.put(id, Types.UnknownType.get());
    } else if (annotation instanceof IntLogicalTypeAnnotation number
        && !number.isSigned()
        && number.getBitWidth() >= Integer.SIZE) {
      meant.put(id, number.getBitWidth() == Integer.SIZE ? Types.LongType.get() : UNSIGNED_LONG);
    } else if (LogicalTypeAnnotation.timeType(true, TimeUnit.NANOS).equals(annotation)
        || LogicalTypeAnnotation.timeType(false, TimeUnit.NANOS).equals(annotation)) {
      meant.put(id, Types.TimeType.get());
    } else {
      return column.withId(id);
    }
    return new PrimitiveType(
            column.getRepetition(), column.getPrimitiveTypeName(), column.getName())
        .withId(id);
  }
}
