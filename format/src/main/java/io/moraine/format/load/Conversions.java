package io.moraine.format.load;

import io.moraine.format.input.JsonTrees;
import io.moraine.format.input.Shape;
import io.moraine.format.scan.Values;
import io.moraine.format.value.BadValue;
import io.moraine.format.value.Conventions;
import io.moraine.format.value.Spelling;
import io.moraine.format.value.Times;
import io.moraine.format.value.Utf8;
import io.moraine.format.value.ValueParser;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.UUIDUtil;
import org.apache.iceberg.variants.Variant;
import org.jspecify.annotations.Nullable;

/** Makes the values of one file into those of a table's columns. None is rounded or cut. */
final class Conversions {
  private final Conventions conventions;
  private final LoadRequest.ExtraColumns extraColumns;

  /** Takes a part of a JSON tree or one of Iceberg's generic values. Throws {@link BadValue}. */
  interface Conversion {
    @Nullable Object apply(Object value);
  }

  Conversions(Conventions conventions, LoadRequest.ExtraColumns extraColumns) {
    this.conventions = conventions;
    this.extraColumns = extraColumns;
  }

  static BadValue unknownColumn() {
    return new BadValue(
        "the table has no such column",
        "Add it with --evolve, or leave it out with --ignore-extra.");
  }

  boolean ignoresExtraColumns() {
    return extraColumns == LoadRequest.ExtraColumns.IGNORE;
  }

  Spelling spellingOf(Shape shape, Type type) {
    return conventions.spellingOf(shape.scalars(), type);
  }

  Conversion of(Shape shape, Type type) {
    if (type.isVariantType()) {
      return value -> value instanceof Variant ? value : VariantValues.of(value, shape.isText());
    } else if (!type.isNestedType()) {
      Conversion primitive = primitive(type, spellingOf(shape, type));
      // Strings in Parquet, in maps and in a field's JSON are not surveyed.
      return shape.isText() || shape.hasScalars()
          ? primitive
          : value -> {
            if (value instanceof String text) {
              conventions.checkAlone(text, type);
            }
            return primitive.apply(value);
          };
    }
    Conversion nested =
        type instanceof Types.StructType struct
            ? new StructConversion(this, shape, struct)
            : type.isListType() ? list(shape, type.asListType()) : map(shape, type.asMapType());
    return value -> {
      Object tree = value instanceof String text ? JsonTrees.parse(text) : value;
      return tree == null ? null : nested.apply(tree);
    };
  }

  static BadValue misshapen(Object value, String kind) {
    String found =
        value instanceof List
            ? "a list"
            : value instanceof Map || value instanceof StructLike
                ? "an object"
                : BadValue.shown(textOf(value));
    return new BadValue("%s is not %s".formatted(found, kind), null);
  }

  private Conversion list(Shape shape, Types.ListType type) {
    Conversion element = part(shape.element().orElseGet(Shape::new), type.field(type.elementId()));
    return value -> {
      if (!(value instanceof List<?> items)) {
        throw misshapen(value, "a list");
      }
      List<@Nullable Object> converted = new ArrayList<>(items.size());
      items.forEach(item -> converted.add(convert(item, element, type.field(type.elementId()))));
      return converted;
    };
  }

  private Conversion map(Shape shape, Types.MapType type) {
    Types.NestedField keyField = type.field(type.keyId());
    Types.NestedField valueField = type.field(type.valueId());
    Conversion keys = part(new Shape(), keyField);
    // Each key of a JSON object has a shape of its own, and none speaks for the others.
    Conversion values =
        part(
            shape.declared().isPresent() && shape.mapValues().size() == 1
                ? shape.mapValues().get(0)
                : new Shape(),
            valueField);
    return value -> {
      if (!(value instanceof Map<?, ?> entries)) {
        throw misshapen(value, "a map");
      }
      Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
      entries.forEach(
          (key, inner) ->
              converted.put(convert(key, keys, keyField), convert(inner, values, valueField)));
      if (converted.size() < entries.size()) {
        throw new BadValue("two of its keys are the same " + type.keyType(), null);
      }
      return converted;
    };
  }

  private Conversion part(Shape shape, Types.NestedField field) {
    try {
      return of(shape, field.type());
    } catch (BadValue e) {
      throw e.inside(field.name());
    }
  }

  static @Nullable Object convert(
      @Nullable Object value, Conversion conversion, Types.NestedField field) {
    try {
      Object converted = value == null ? null : conversion.apply(value);
      if (converted == null && field.isRequired()) {
        throw missing();
      }
      return converted;
    } catch (BadValue e) {
      throw e.inside(field.name());
    }
  }

  static BadValue missing() {
    return new BadValue("there is no value, and the table requires one", null);
  }

  private static Conversion primitive(Type type, Spelling spelling) {
    ValueParser written = new ValueParser(type, spelling);
    ValueParser canonical = new ValueParser(type, spelling.canonical());
    return value -> {
      if (value instanceof String text) {
        return written.parse(text);
      }
      Object stored = direct(value, type, spelling, canonical);
      if (stored != null) {
        return stored;
      } else if (value instanceof Map || value instanceof List || value instanceof StructLike) {
        if (type.typeId() != Type.TypeID.STRING) {
          throw misshapen(value, "a value of type " + type);
        }
      } else if (isBytes(type)) {
        throw misshapen(value, "bytes");
      }
      return canonical.parse(textOf(value));
    };
  }

  /** Null unless the value is of the column's own kind. */
  private static @Nullable Object direct(
      Object value, Type type, Spelling spelling, ValueParser parser) {
    if (Times.holdsDates(type)) {
      if (value instanceof LocalDate date) {
        return Times.stored(date.atStartOfDay(), null, type, spelling.zone());
      } else if (value instanceof OffsetDateTime time) {
        return Times.stored(time.toLocalDateTime(), time.getOffset(), type, spelling.zone());
      }
      return value instanceof LocalDateTime time
          ? Times.stored(time, null, type, spelling.zone())
          : null;
    } else if (value instanceof UUID id && isBytes(type)) {
      return parser.bytes(UUIDUtil.convertToByteBuffer(id));
    } else if (value instanceof ByteBuffer || value instanceof byte[]) {
      return ofBytes(
          value instanceof byte[] array ? ByteBuffer.wrap(array) : (ByteBuffer) value,
          type,
          parser);
    }
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, FLOAT, UUID ->
          type.typeId().javaClass().isInstance(value) ? value : null;
      case LONG ->
          value instanceof Integer small
              ? (Object) small.longValue()
              : value instanceof Long ? value : null;
      case DOUBLE ->
          value instanceof Float small
              ? (Object) small.doubleValue()
              : value instanceof Double ? value : null;
      case TIME -> value instanceof LocalTime time ? Times.stored(time) : null;
      case DECIMAL ->
          value instanceof BigDecimal number
                  && number.scale() == ((Types.DecimalType) type).scale()
                  && number.precision() <= ((Types.DecimalType) type).precision()
              ? value
              : null;
      default -> null;
    };
  }

  private static Object ofBytes(ByteBuffer bytes, Type type, ValueParser parser) {
    if (isBytes(type)) {
      return parser.bytes(bytes);
    } else if (type.typeId() == Type.TypeID.UUID && bytes.remaining() == 16) {
      return UUIDUtil.convert(bytes);
    } else if (type.typeId() != Type.TypeID.STRING) {
      throw new BadValue("bytes are not a value of type " + type, null);
    }
    return Utf8.decoded(bytes);
  }

  private static boolean isBytes(Type type) {
    return type.typeId().javaClass() == ByteBuffer.class;
  }

  private static String textOf(Object value) {
    if (value instanceof JsonTrees.Numeral number) {
      return number.text();
    }
    return value instanceof Map || value instanceof List || value instanceof StructLike
        ? JsonTrees.toText(value)
        : Values.text(value);
  }
}
