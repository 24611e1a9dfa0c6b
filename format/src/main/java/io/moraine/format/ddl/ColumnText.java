package io.moraine.format.ddl;

import java.util.List;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;

/** A column as typed: {@code name type [not null] [default VALUE] [comment 'text']}. */
record ColumnText(List<String> path, Types.NestedField field) {
  static final String HINT =
      "A column is NAME TYPE, then optionally not null, default VALUE and comment 'TEXT'. Put a"
          + " name with spaces in double quotes. "
          + TypeText.HINT;

  /** The ids of the field and of those in it are distinct among all that {@code types} read. */
  static ColumnText read(Syntax syntax, TypeText types) {
    List<String> path = syntax.path();
    syntax.take(":");
    Types.NestedField field = types.field(path.get(path.size() - 1));
    if (syntax.take("default")) {
      Literal<?> value = DefaultValues.parse(field, syntax.value());
      field =
          types.attributes(
              Types.NestedField.from(field)
                  .withInitialDefault(value)
                  .withWriteDefault(value)
                  .build());
    }
    return new ColumnText(path, field);
  }
}
