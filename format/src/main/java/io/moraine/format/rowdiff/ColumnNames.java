package io.moraine.format.rowdiff;

import io.moraine.format.rows.DataException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Column names as users list them. */
final class ColumnNames {
  private ColumnNames() {}

  /** Splits at commas, unless the whole text names a column. */
  static List<String> split(String text, Schema schema) {
    return schema.findField(text) != null
        ? List.of(text)
        : Stream.of(text.split(",", -1))
            .map(name -> schema.findField(name) != null ? name : name.strip())
            .toList();
  }

  /** A name may differ in case if only one field fits. */
  static Types.NestedField find(String name, Schema schema) {
    List<String> similar =
        schema.idToName().values().stream().filter(name::equalsIgnoreCase).toList();
    Types.NestedField field = schema.findField(similar.size() == 1 ? similar.get(0) : name);
    if (field == null) {
      throw new DataException(
          "There is no column '%s'".formatted(name),
          schema.columns().stream()
              .map(Types.NestedField::name)
              .collect(Collectors.joining(", ", "The columns are ", ".")));
    }
    return field;
  }
}
