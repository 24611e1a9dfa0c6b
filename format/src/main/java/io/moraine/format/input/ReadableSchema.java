package io.moraine.format.input;

import static java.util.Objects.requireNonNull;
import static org.apache.parquet.schema.Type.Repetition.REPEATED;
import static org.apache.parquet.schema.Type.Repetition.REQUIRED;
import static org.apache.parquet.schema.Types.buildGroup;
import static org.apache.parquet.schema.Types.primitive;

import io.moraine.format.value.BadValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet schema with the same columns and levels, in the forms that Iceberg's reader gets right.
 *
 * <p>That reader needs ids and lacks some types. It also runs the rows of a two-level list
 * together, replaces bad UTF-8, lets milliseconds overflow, and keeps only the last value of a
 * map's repeated key. So all lists get three levels, maps become lists of pairs, and some columns
 * are read as plain integers or bytes.
 */
final class ReadableSchema {
  private static final Set<LogicalTypeAnnotation> TEXTS =
      Set.of(
          LogicalTypeAnnotation.stringType(),
          LogicalTypeAnnotation.enumType(),
          LogicalTypeAnnotation.jsonType());

  private final MessageType message;
  private final Map<ColumnDescriptor, ColumnDescriptor> storedColumns = new HashMap<>();
  private final Map<Integer, org.apache.iceberg.types.Type> meant = new HashMap<>();
  private final Set<Integer> maps = new HashSet<>();
  private int lastId;

  /** Throws {@link BadValue}. */
  ReadableSchema(MessageType stored) {
    message = new MessageType(stored.getName(), fieldsOf(stored));
    List<ColumnDescriptor> originals = stored.getColumns();
    List<ColumnDescriptor> columns = message.getColumns();
    for (int at = 0; at < columns.size(); at++) {
      storedColumns.put(columns.get(at), originals.get(at));
    }
  }

  MessageType message() {
    return message;
  }

  /** The type that a column is, where it is read as another. */
  Optional<org.apache.iceberg.types.Type> meantType(int id) {
    return Optional.ofNullable(meant.get(id));
  }

  boolean isMap(int id) {
    return maps.contains(id);
  }

  /** A row group's pages, under the paths that their columns have here. */
  PageReadStore pagesOf(PageReadStore rowGroup) {
    return new PageReadStore() {
      @Override
      public PageReader getPageReader(ColumnDescriptor column) {
        return rowGroup.getPageReader(requireNonNull(storedColumns.get(column)));
      }

      @Override
      public long getRowCount() {
        return rowGroup.getRowCount();
      }
    };
  }

  private List<Type> fieldsOf(GroupType group) {
    List<Type> fields = new ArrayList<>();
    for (Type field : group.getFields()) {
      try {
        fields.add(
            field.isRepetition(REPEATED)
                ? list(++lastId, field.getName(), REQUIRED, elementOf(field))
                : readable(field, field.getName(), field.getRepetition()));
      } catch (BadValue e) {
        throw e.inside(field.getName());
      }
    }
    return fields;
  }

  private Type readable(Type field, String name, Repetition repetition) {
    int id = ++lastId;
    if (field.isPrimitive()) {
      PrimitiveType column = field.asPrimitiveType();
      return primitive(column.getPrimitiveTypeName(), repetition)
          .length(column.getTypeLength())
          .as(annotationOf(column, id))
          .id(id)
          .named(name);
    }
    GroupType group = field.asGroupType();
    LogicalTypeAnnotation annotation = group.getLogicalTypeAnnotation();
    if (LogicalTypeAnnotation.listType().equals(annotation)) {
      Type repeated = repeatedIn(group);
      Type element = ParquetSchemaUtil.determineListElementType(group);
      return list(
          id, name, repetition, elementOf(element.isRepetition(REPEATED) ? repeated : element));
    } else if (LogicalTypeAnnotation.mapType().equals(annotation)
        || (annotation instanceof MapKeyValueTypeAnnotation && !group.isRepetition(REPEATED))) {
      Type pair = repeatedIn(group);
      if (pair.isPrimitive() || pair.asGroupType().getFieldCount() != 2) {
        throw new BadValue("its map does not consist of keys and values", null);
      }
      maps.add(id);
      return list(id, name, repetition, elementOf(pair));
    }
    return buildGroup(repetition)
        .as(annotation)
        .addFields(fieldsOf(group).toArray(Type[]::new))
        .id(id)
        .named(name);
  }

  private static Type repeatedIn(GroupType group) {
    if (group.getFieldCount() != 1 || !group.getType(0).isRepetition(REPEATED)) {
      throw new BadValue("its list or map does not hold one repeated field", null);
    }
    return group.getType(0);
  }

  private Type elementOf(Type field) {
    return readable(
        field, "element", field.isRepetition(REPEATED) ? REQUIRED : field.getRepetition());
  }

  private static Type list(int id, String name, Repetition repetition, Type element) {
    return buildGroup(repetition)
        .as(LogicalTypeAnnotation.listType())
        .addField(new GroupType(REPEATED, "list", element))
        .id(id)
        .named(name);
  }

  private @Nullable LogicalTypeAnnotation annotationOf(PrimitiveType column, int id) {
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
      meant.put(
          id,
          number.getBitWidth() == Integer.SIZE
              ? Types.LongType.get()
              : Types.DecimalType.of(20, 0));
    } else if (annotation instanceof TimeLogicalTypeAnnotation time
        && time.getUnit() == TimeUnit.NANOS) {
      meant.put(id, Types.TimeType.get());
    } else if (annotation instanceof TimestampLogicalTypeAnnotation time
        && time.getUnit() == TimeUnit.MILLIS) {
      meant.put(
          id,
          time.isAdjustedToUTC()
              ? Types.TimestampType.withZone()
              : Types.TimestampType.withoutZone());
    } else if (annotation != null && TEXTS.contains(annotation)) {
      meant.put(id, Types.StringType.get());
    } else if (LogicalTypeAnnotation.uuidType().equals(annotation)) {
      // Iceberg reads the values as UUIDs, but takes the column for one of bytes.
      meant.put(id, Types.UUIDType.get());
      return annotation;
    } else {
      return annotation;
    }
    return null;
  }
}
