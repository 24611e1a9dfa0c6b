package io.moraine.cli.sql;

import io.moraine.format.scan.GenericValues;
import io.moraine.format.scan.Values;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;

/**
 * How DuckDB reads a table's columns straight from a Parquet file.
 *
 * @param expressions one for each column, over the file's columns named by position
 * @param stored names of the file's columns that they use
 */
record DirectRead(List<String> expressions, Set<String> stored) {
  /** Empty unless DuckDB is sure to read the values that Iceberg's reader would. */
  static Optional<DirectRead> of(Schema columns, MessageType file, Map<Integer, ?> partition) {
    List<String> expressions = new ArrayList<>();
    Set<String> stored = new HashSet<>();
    for (Types.NestedField column : columns.columns()) {
      int at = positionOf(column, file);
      if (at >= 0 && matches(column, file.getType(at))) {
        expressions.add("c" + at);
        stored.add(file.getFieldName(at));
        continue;
      }
      Optional<String> constant = at < 0 ? absent(column, partition) : Optional.empty();
      if (constant.isEmpty()) {
        return Optional.empty();
      }
      expressions.add(constant.get());
    }
    return Optional.of(new DirectRead(expressions, stored));
  }

  private static int positionOf(Types.NestedField column, GroupType file) {
    return IntStream.range(0, file.getFieldCount())
        .filter(at -> hasId(file.getType(at), column.fieldId()))
        .findFirst()
        .orElse(-1);
  }

  private static Optional<String> absent(Types.NestedField column, Map<Integer, ?> partition) {
    Object value =
        partition.containsKey(column.fieldId())
            ? partition.get(column.fieldId())
            : GenericValues.of(column.type(), column.initialDefault());
    if (value == null) {
      return column.isOptional() ? Optional.of("NULL") : Optional.empty();
    }
    boolean isPlain =
        value instanceof Number
            || value instanceof Boolean
            || (value instanceof String text && text.indexOf('\0') < 0)
            || (value instanceof LocalDate date && date.getYear() > 0 && date.getYear() < 10_000);
    return isPlain ? Optional.of(SqlText.string(Values.text(value))) : Optional.empty();
  }

  private static boolean matches(Types.NestedField field, org.apache.parquet.schema.Type stored) {
    Type type = field.type();
    if (!hasId(stored, field.fieldId()) || stored.isRepetition(Repetition.REPEATED)) {
      return false;
    } else if (stored.isPrimitive()) {
      return matchesPrimitive(type, stored.asPrimitiveType());
    }
    GroupType group = stored.asGroupType();
    LogicalTypeAnnotation annotation = group.getLogicalTypeAnnotation();
    return switch (type.typeId()) {
      // DuckDB casts structs by name.
      case STRUCT ->
          annotation == null
              && matchesFields(type, group)
              && type.asStructType().fields().stream()
                  .map(Types.NestedField::name)
                  .toList()
                  .equals(group.getFields().stream().map(child -> child.getName()).toList());
      case LIST ->
          LogicalTypeAnnotation.listType().equals(annotation)
              && matchesRepeated(type, group, "list");
      case MAP ->
          LogicalTypeAnnotation.mapType().equals(annotation)
              && matchesRepeated(type, group, "key_value");
      default -> false;
    };
  }

  private static boolean matchesRepeated(Type type, GroupType group, String standardName) {
    return group.getFieldCount() == 1
        && !group.getType(0).isPrimitive()
        && group.getFieldName(0).equals(standardName)
        && matchesFields(type, group.getType(0).asGroupType());
  }

  private static boolean matchesFields(Type type, GroupType group) {
    List<Types.NestedField> fields = type.asNestedType().fields();
    return fields.size() == group.getFieldCount()
        && IntStream.range(0, fields.size())
            .allMatch(at -> matches(fields.get(at), group.getType(at)));
  }

  private static boolean matchesPrimitive(Type type, PrimitiveType stored) {
    LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
    PrimitiveTypeName physical = stored.getPrimitiveTypeName();
    boolean isSigned =
        annotation == null
            || (annotation instanceof IntLogicalTypeAnnotation integer && integer.isSigned());
    return switch (type.typeId()) {
      case BOOLEAN -> physical == PrimitiveTypeName.BOOLEAN;
      case INTEGER -> isSigned && physical == PrimitiveTypeName.INT32;
      case LONG ->
          isSigned && (physical == PrimitiveTypeName.INT32 || physical == PrimitiveTypeName.INT64);
      case FLOAT -> physical == PrimitiveTypeName.FLOAT;
      case DOUBLE -> physical == PrimitiveTypeName.FLOAT || physical == PrimitiveTypeName.DOUBLE;
      case DECIMAL ->
          annotation instanceof DecimalLogicalTypeAnnotation decimal
              && decimal.getScale() == ((Types.DecimalType) type).scale();
      case DATE -> LogicalTypeAnnotation.dateType().equals(annotation);
      case TIME ->
          LogicalTypeAnnotation.timeType(false, LogicalTypeAnnotation.TimeUnit.MICROS)
              .equals(annotation);
      case TIMESTAMP ->
          annotation instanceof TimestampLogicalTypeAnnotation time
              ? time.getUnit() != LogicalTypeAnnotation.TimeUnit.NANOS
              : physical == PrimitiveTypeName.INT96;
      case TIMESTAMP_NANO ->
          LogicalTypeAnnotation.timestampType(false, LogicalTypeAnnotation.TimeUnit.NANOS)
              .equals(annotation);
      case STRING -> LogicalTypeAnnotation.stringType().equals(annotation);
      case UUID -> LogicalTypeAnnotation.uuidType().equals(annotation);
      case FIXED, BINARY ->
          annotation == null
              && (physical == PrimitiveTypeName.BINARY
                  || physical == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY);
      default -> false;
    };
  }

  private static boolean hasId(org.apache.parquet.schema.Type stored, int id) {
    return stored.getId() != null && stored.getId().intValue() == id;
  }
}
