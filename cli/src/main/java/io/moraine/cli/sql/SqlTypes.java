package io.moraine.cli.sql;

import io.moraine.format.scan.GenericValues;
import io.moraine.format.scan.Values;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The DuckDB type of each Iceberg type, and the form in which a temporary file holds its values.
 */
final class SqlTypes {
  private SqlTypes() {}

  static String of(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, FLOAT, DOUBLE, DATE, TIME, UUID -> type.typeId().name();
      case LONG -> "BIGINT";
      case DECIMAL -> type.toString();
      case TIMESTAMP -> GenericValues.hasZone(type) ? "TIMESTAMPTZ" : "TIMESTAMP";
      // DuckDB has no such type with a zone, and the digits matter more than the label.
      case TIMESTAMP_NANO -> "TIMESTAMP_NS";
      case STRING, UNKNOWN -> "VARCHAR";
      case FIXED, BINARY, GEOMETRY, GEOGRAPHY -> "BLOB";
      case VARIANT -> "JSON";
      case LIST -> of(type.asListType().elementType()) + "[]";
      case MAP ->
          "MAP(%s, %s)".formatted(of(type.asMapType().keyType()), of(type.asMapType().valueType()));
      case STRUCT -> isEmptyStruct(type) ? "JSON" : "STRUCT(" + fields(type.asStructType()) + ")";
    };
  }

  static String fields(Types.StructType struct) {
    Map<String, String> seen = new HashMap<>();
    var fields = new StringJoiner(", ");
    for (Types.NestedField field : struct.fields()) {
      String other = seen.put(SqlText.folded(field.name()), field.name());
      if (other != null) {
        throw QueryFailures.refusal(
            "The columns %s and %s differ only in case, which SQL ignores"
                .formatted(other, field.name()),
            "Rename one, or read the table with `moraine cat`.");
      }
      fields.add(SqlText.name(field.name()) + " " + of(field.type()));
    }
    return fields.toString();
  }

  /** The type to write to Parquet so that DuckDB reads it as {@link #of} says. */
  static Type stored(Type type) {
    return switch (type.typeId()) {
      case TIMESTAMP_NANO -> Types.TimestampNanoType.withoutZone();
      case VARIANT, UNKNOWN -> Types.StringType.get();
      case GEOMETRY, GEOGRAPHY -> Types.BinaryType.get();
      case LIST ->
          Types.ListType.ofOptional(
              type.asListType().elementId(), stored(type.asListType().elementType()));
      case MAP -> {
        Types.MapType map = type.asMapType();
        yield Types.MapType.ofOptional(
            map.keyId(), map.valueId(), stored(map.keyType()), stored(map.valueType()));
      }
      case STRUCT ->
          isEmptyStruct(type)
              ? Types.StringType.get()
              : Types.StructType.of(
                  type.asStructType().fields().stream()
                      .map(
                          field ->
                              Types.NestedField.optional(
                                  field.fieldId(), field.name(), stored(field.type())))
                      .toList());
      default -> type;
    };
  }

  /** A generic value as one of its {@link #stored} type. */
  static @Nullable Object storedValue(Type stored, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (stored.typeId()) {
      case TIMESTAMP_NANO -> GenericValues.of(stored, value);
      case STRING -> Values.text(value);
      case LIST ->
          ((List<?>) value)
              .stream()
                  .map(element -> storedValue(stored.asListType().elementType(), element))
                  .toList();
      case MAP -> {
        Types.MapType type = stored.asMapType();
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        ((Map<?, ?>) value)
            .forEach(
                (key, held) ->
                    map.put(storedValue(type.keyType(), key), storedValue(type.valueType(), held)));
        yield map;
      }
      case STRUCT -> storedRecord(stored.asStructType(), (Record) value);
      default -> value;
    };
  }

  static Record storedRecord(Types.StructType stored, Record row) {
    Record record = GenericRecord.create(stored);
    for (int at = 0; at < record.size(); at++) {
      record.set(at, storedValue(stored.fields().get(at).type(), row.get(at)));
    }
    return record;
  }

  private static boolean isEmptyStruct(Type struct) {
    return struct.asStructType().fields().isEmpty();
  }
}
