package io.moraine.format.rowdiff;

import io.moraine.format.rows.DataException;
import io.moraine.format.rows.FieldPath;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The fields by which a removed and an added row are known to be one changed row. */
public final class RowKey {
  public static final RowKey NONE = new RowKey(List.of());

  /**
   * @param path the position of its column, and then that in each struct on the way
   */
  record Part(String name, Type type, List<Integer> path) {
    @Nullable Object valueIn(@Nullable Object column) {
      Object value = column;
      for (int position : path.subList(1, path.size())) {
        value = value == null ? null : ((Record) value).get(position);
      }
      return value;
    }
  }

  private final List<Part> parts;

  private RowKey(List<Part> parts) {
    this.parts = parts;
  }

  /** The table's identifier fields, if it has any. */
  public static RowKey declared(RowShape shape) {
    return of(shape.identifierFields(), shape);
  }

  /** Each text is a name, or names with commas between them. A nested field is dotted. */
  public static RowKey of(List<String> texts, RowShape shape) {
    Schema schema = shape.schema();
    return new RowKey(
        texts.stream()
            .flatMap(text -> ColumnNames.split(text, schema).stream())
            .map(name -> part(ColumnNames.find(name, schema), schema))
            .distinct()
            .toList());
  }

  private static Part part(Types.NestedField key, Schema schema) {
    String name = schema.findColumnName(key.fieldId());
    FieldPath path = FieldPath.of(schema, key.fieldId());
    if (path.isInListOrMap() || !key.type().isPrimitiveType()) {
      throw new DataException(
          "%s cannot be a key, because it is not one plain value in each row".formatted(name),
          "A key is a column, or a field of a struct such as address.zip.");
    }
    return new Part(name, key.type(), IntStream.of(path.positionsIn(schema)).boxed().toList());
  }

  public List<String> names() {
    return parts.stream().map(Part::name).toList();
  }

  /** One for each name. */
  public List<@Nullable Object> valuesOf(Record row) {
    List<@Nullable Object> values = new ArrayList<>();
    parts.forEach(part -> values.add(part.valueIn(row.get(part.path.get(0)))));
    return values;
  }

  List<Part> parts() {
    return parts;
  }
}
