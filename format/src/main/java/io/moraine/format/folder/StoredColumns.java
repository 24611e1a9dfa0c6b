package io.moraine.format.folder;

import static org.apache.parquet.schema.Type.Repetition.REPEATED;
import static org.apache.parquet.schema.Type.Repetition.REQUIRED;

import io.moraine.format.folder.Column.Kind;
import io.moraine.format.folder.Column.Presence;
import io.moraine.format.rows.DataException;
import io.moraine.format.value.Decimals;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;

/**
 * The columns of a Parquet file. The file stays as it is, so a form that Iceberg's readers get
 * wrong is refused, with a {@link DataException}.
 */
final class StoredColumns {
  private static final Set<LogicalTypeAnnotation> TEXTS =
      Set.of(
          LogicalTypeAnnotation.stringType(),
          LogicalTypeAnnotation.enumType(),
          LogicalTypeAnnotation.jsonType());

  private StoredColumns() {}

  static Column of(MessageType schema) {
    return Column.of("", Kind.STRUCT, fieldsOf(schema, ""));
  }

  private static List<Column> fieldsOf(GroupType group, String path) {
    List<Column> fields = new ArrayList<>();
    for (Type field : group.getFields()) {
      if (field.getName().isEmpty()) {
        throw new DataException("it has a column without a name");
      } else if (Column.indexOf(fields, field.getName()) >= 0) {
        throw new DataException(
            "it has two columns named %s, if letter case is ignored"
                .formatted(Column.path(path, field.getName())));
      }
      fields.add(column(field, field.getName(), path));
    }
    return fields;
  }

  private static Column column(Type field, String name, String parent) {
    String path = Column.path(parent, name);
    if (field.isRepetition(REPEATED)) {
      throw legacyList(path);
    }
    Column column =
        field.isPrimitive()
            ? Column.of(name, typeOf(field.asPrimitiveType(), path))
            : nested(field.asGroupType(), name, path);
    return column
        .withId(field.getId() == null ? null : field.getId().intValue())
        .withPresence(field.isRepetition(REQUIRED) ? Presence.REQUIRED : Presence.OPTIONAL);
  }

  private static Column nested(GroupType group, String name, String path) {
    LogicalTypeAnnotation annotation = group.getLogicalTypeAnnotation();
    if (annotation == null && group.getFieldCount() > 0) {
      return Column.of(name, Kind.STRUCT, fieldsOf(group, path));
    }
    boolean hasEntries = group.getFieldCount() == 1 && group.getType(0).isRepetition(REPEATED);
    if (hasEntries && LogicalTypeAnnotation.listType().equals(annotation)) {
      Type element = ParquetSchemaUtil.determineListElementType(group);
      if (element.isRepetition(REPEATED)) {
        throw legacyList(path);
      }
      return Column.of(name, Kind.LIST, List.of(column(element, "element", path)));
    } else if (hasEntries
        && LogicalTypeAnnotation.mapType().equals(annotation)
        && group.getType(0) instanceof GroupType pair
        && pair.getFieldCount() == 2) {
      return Column.of(
          name,
          Kind.MAP,
          List.of(column(pair.getType(0), "key", path), column(pair.getType(1), "value", path)));
    }
    throw refusal(
        path,
        annotation == null
            ? "is a struct without fields"
            : "is a %s that Iceberg does not read in place".formatted(annotation));
  }

  private static org.apache.iceberg.types.Type.PrimitiveType typeOf(
      PrimitiveType column, String path) {
    LogicalTypeAnnotation annotation = column.getLogicalTypeAnnotation();
    if (annotation instanceof IntLogicalTypeAnnotation number && !number.isSigned()) {
      throw refusal(path, "holds unsigned integers, for which Iceberg has no type");
    } else if (annotation == null || annotation instanceof IntLogicalTypeAnnotation) {
      return plainType(column);
    } else if (annotation instanceof DecimalLogicalTypeAnnotation decimal
        && decimal.getPrecision() <= Decimals.MAX_PRECISION) {
      if (column.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BINARY) {
        throw refusal(path, "holds decimals of varying length, on which Iceberg fails in Spark");
      }
      return Types.DecimalType.of(decimal.getPrecision(), decimal.getScale());
    } else if (annotation instanceof TimestampLogicalTypeAnnotation time) {
      return timestampType(time, path);
    } else if (annotation instanceof TimeLogicalTypeAnnotation time
        && time.getUnit() == TimeUnit.MICROS) {
      return Types.TimeType.get();
    } else if (annotation.equals(LogicalTypeAnnotation.dateType())) {
      return Types.DateType.get();
    } else if (annotation.equals(LogicalTypeAnnotation.uuidType())) {
      return Types.UUIDType.get();
    } else if (TEXTS.contains(annotation)) {
      return Types.StringType.get();
    } else if (annotation instanceof UnknownLogicalTypeAnnotation) {
      throw refusal(path, "has no type, as its writer saw only nulls in it");
    }
    throw refusal(path, "is of Parquet's type %s, which Iceberg lacks".formatted(annotation));
  }

  private static org.apache.iceberg.types.Type.PrimitiveType plainType(PrimitiveType column) {
    return switch (column.getPrimitiveTypeName()) {
      case BOOLEAN -> Types.BooleanType.get();
      case INT32 -> Types.IntegerType.get();
      case INT64 -> Types.LongType.get();
      case INT96 -> Types.TimestampType.withZone();
      case FLOAT -> Types.FloatType.get();
      case DOUBLE -> Types.DoubleType.get();
      case BINARY -> Types.BinaryType.get();
      case FIXED_LEN_BYTE_ARRAY -> Types.FixedType.ofLength(column.getTypeLength());
    };
  }

  private static org.apache.iceberg.types.Type.PrimitiveType timestampType(
      TimestampLogicalTypeAnnotation time, String path) {
    return switch (time.getUnit()) {
      // Spark then shows days in January 1970, and filters skip whole row groups.
      case MILLIS ->
          throw refusal(
              path, "holds timestamps in milliseconds, which Iceberg takes for microseconds");
      case MICROS ->
          time.isAdjustedToUTC()
              ? Types.TimestampType.withZone()
              : Types.TimestampType.withoutZone();
      case NANOS ->
          time.isAdjustedToUTC()
              ? Types.TimestampNanoType.withZone()
              : Types.TimestampNanoType.withoutZone();
    };
  }

  private static DataException legacyList(String path) {
    return refusal(path, "is a list in the old two-level form, which Iceberg's readers get wrong");
  }

  private static DataException refusal(String path, String fact) {
    return new DataException("its column %s %s".formatted(path, fact));
  }
}
