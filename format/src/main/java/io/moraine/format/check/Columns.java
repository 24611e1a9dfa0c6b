package io.moraine.format.check;

import io.moraine.format.rows.DataException;
import io.moraine.format.scan.TaskReader;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The columns that a check looks at. */
record Columns(List<Column> all) {
  static Columns named(Schema schema, List<String> names) {
    if (names.isEmpty()) {
      throw new DataException("The check names no column");
    }
    return new Columns(names.stream().map(name -> Column.named(schema, name)).toList());
  }

  /** Refuses those whose values have no order and no equality. */
  static Columns comparable(Schema schema, List<String> names) {
    Columns columns = named(schema, names);
    for (Column column : columns.all) {
      if (Family.of(column.type()) == Family.NONE) {
        throw new DataException(
            "The column %s has the type %s, whose values cannot be compared"
                .formatted(column.name(), column.type().typeId().name().toLowerCase(Locale.ROOT)),
            "Name a field of a struct with a dot, or use an sql check.");
      }
    }
    return columns;
  }

  int size() {
    return all.size();
  }

  Column get(int at) {
    return all.get(at);
  }

  String names(String separator) {
    return all.stream().map(Column::name).collect(Collectors.joining(separator));
  }

  /**
   * What to read. A struct is read whole, since a reader cannot tell from a field that the file
   * lacks whether the struct is null.
   */
  List<Types.NestedField> tops() {
    return all.stream().map(Column::top).distinct().toList();
  }

  /** Whether a file gave the same values for these names in an earlier version as it does now. */
  boolean readAlike(TableMetadata earlier, TableMetadata now) {
    for (Column column : all) {
      Types.NestedField field = earlier.schema().findField(column.name());
      Types.NestedField top = earlier.schema().asStruct().field(column.top().fieldId());
      if (field == null
          || field.fieldId() != column.id()
          || top == null
          || !keepsValues(top.type(), column.top().type())
          || !Objects.equals(initialDefault(top), initialDefault(column.top()))
          || !Objects.equals(mapped(earlier, top), mapped(now, top))) {
        return false;
      }
    }
    return true;
  }

  /** A float that becomes a double does not: it is then held to other constants. */
  private static boolean keepsValues(Type from, Type to) {
    return from.equals(to)
        || (Family.of(to) == Family.EXACT
            && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType()));
  }

  private static @Nullable Object initialDefault(Types.NestedField field) {
    Object value = field.initialDefault();
    return value instanceof Integer number ? (Object) number.longValue() : value;
  }

  private static @Nullable MappedField mapped(TableMetadata table, Types.NestedField field) {
    NameMapping mapping = TaskReader.nameMapping(table.properties());
    return mapping == null ? null : mapping.find(field.fieldId());
  }
}
