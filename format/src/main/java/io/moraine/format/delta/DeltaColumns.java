package io.moraine.format.delta;

import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import io.moraine.format.folder.Column;
import io.moraine.format.folder.Column.Kind;
import io.moraine.format.folder.Column.Presence;
import io.moraine.format.rows.DataException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A Delta schema as the columns of an import. */
final class DeltaColumns {
  private static final String ID = "delta.columnMapping.id";
  private static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
  private static final String NESTED_IDS = "delta.columnMapping.nested.ids";
  private static final Map<Class<?>, Type.PrimitiveType> PRIMITIVES =
      Map.ofEntries(
          Map.entry(BooleanType.class, Types.BooleanType.get()),
          Map.entry(ByteType.class, Types.IntegerType.get()),
          Map.entry(ShortType.class, Types.IntegerType.get()),
          Map.entry(IntegerType.class, Types.IntegerType.get()),
          Map.entry(LongType.class, Types.LongType.get()),
          Map.entry(FloatType.class, Types.FloatType.get()),
          Map.entry(DoubleType.class, Types.DoubleType.get()),
          Map.entry(DateType.class, Types.DateType.get()),
          Map.entry(TimestampType.class, Types.TimestampType.withZone()),
          Map.entry(TimestampNTZType.class, Types.TimestampType.withoutZone()),
          Map.entry(StringType.class, Types.StringType.get()),
          Map.entry(BinaryType.class, Types.BinaryType.get()));

  private final boolean isMapped;

  /** Without column mapping, any ids and physical names in the schema are left-overs. */
  DeltaColumns(boolean isMapped) {
    this.isMapped = isMapped;
  }

  /** Only a top-level column stays NOT NULL: footers cannot confirm it for the others. */
  Column of(StructType schema) {
    return Column.of(
        "",
        Kind.STRUCT,
        schema.fields().stream()
            .map(
                field ->
                    field(field)
                        .withPresence(field.isNullable() ? Presence.OPTIONAL : Presence.REQUIRED))
            .toList());
  }

  String storedName(StructField field) {
    return isMapped && field.getMetadata().get(PHYSICAL_NAME) instanceof String name
        ? name
        : field.getName();
  }

  private Column field(StructField field) {
    FieldMetadata notes = field.getMetadata();
    String stored = storedName(field);
    return column(field, stored, stored, field.getDataType())
        .withName(field.getName())
        .withId(idIn(notes, ID))
        .withComment(notes.get("comment") instanceof String comment ? comment : null);
  }

  /**
   * @param path from the field's stored name down, as its nested ids are keyed
   */
  private Column column(StructField field, String name, String path, DataType type) {
    if (type instanceof StructType struct) {
      return Column.of(name, Kind.STRUCT, struct.fields().stream().map(this::field).toList());
    } else if (type instanceof ArrayType list) {
      return Column.of(
          name, Kind.LIST, List.of(part(field, "element", path, list.getElementType())));
    } else if (type instanceof MapType map) {
      return Column.of(
          name,
          Kind.MAP,
          List.of(
              part(field, "key", path, map.getKeyType()),
              part(field, "value", path, map.getValueType())));
    } else if (type instanceof DecimalType decimal) {
      return Column.of(name, Types.DecimalType.of(decimal.getPrecision(), decimal.getScale()));
    } else if (type instanceof StringType text && !text.equals(StringType.STRING)) {
      throw new DataException(
          "The column %s has the collation %s, and Iceberg compares text only by its bytes"
              .formatted(field.getName(), text.getCollationIdentifier()),
          DeltaLog.COPY);
    }
    Type.PrimitiveType primitive = PRIMITIVES.get(type.getClass());
    if (primitive == null) {
      throw new DataException(
          "The column %s is of the type %s, which cannot be imported"
              .formatted(field.getName(), type),
          DeltaLog.COPY);
    }
    return Column.of(name, primitive);
  }

  private Column part(StructField field, String name, String parent, DataType type) {
    String path = parent + "." + name;
    return column(field, name, path, type)
        .withId(
            field.getMetadata().get(NESTED_IDS) instanceof FieldMetadata ids
                ? idIn(ids, path)
                : null);
  }

  private @Nullable Integer idIn(FieldMetadata notes, String key) {
    return isMapped && notes.get(key) instanceof Number id ? Math.toIntExact(id.longValue()) : null;
  }
}
