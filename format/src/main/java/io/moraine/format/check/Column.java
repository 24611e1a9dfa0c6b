package io.moraine.format.check;

import io.moraine.format.diff.Field;
import io.moraine.format.rows.DataException;
import io.moraine.format.rows.FieldPath;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** A column, or a field of a struct. */
record Column(String name, FieldPath path) {
  private static final int MAX_TYPOS = 3;
  private static final int MAX_LISTED = 20;

  static Column named(Schema schema, String name) {
    Types.NestedField field = name.isEmpty() ? null : schema.findField(name);
    if (field == null) {
      throw new DataException("There is no column " + name, hint(schema, name));
    }
    FieldPath path = FieldPath.of(schema, field.fieldId());
    if (path.isInListOrMap()) {
      throw new DataException(
          "The column %s is inside a list or a map".formatted(name), "Use an sql check.");
    }
    return new Column(name, path);
  }

  private static String hint(Schema schema, String name) {
    List<String> names = Field.allOf(schema).stream().map(Field::name).toList();
    String wanted = name.toLowerCase(Locale.ROOT);
    var distance = new LevenshteinDistance(Math.min(MAX_TYPOS, 1 + wanted.length() / 4));
    ToIntFunction<String> typos =
        other -> {
          String lower = other.toLowerCase(Locale.ROOT);
          return lower.endsWith("." + wanted) ? 1 : distance.apply(wanted, lower);
        };
    return names.stream()
        .filter(other -> typos.applyAsInt(other) >= 0)
        .min(Comparator.comparingInt(typos))
        .map("Did you mean '%s'?"::formatted)
        .orElseGet(
            () ->
                names.stream()
                    .limit(MAX_LISTED)
                    .collect(
                        Collectors.joining(
                            ", ", "The columns are ", names.size() > MAX_LISTED ? ", ..." : ".")));
  }

  int id() {
    return path.field().fieldId();
  }

  Type type() {
    return path.field().type();
  }

  /** The top-level column that it is, or is in. */
  Types.NestedField top() {
    return path.top();
  }

  boolean isInOptionalStruct() {
    return path.holders().stream().anyMatch(Types.NestedField::isOptional);
  }
}
