package io.moraine.format.check;

import io.moraine.format.diff.Field;
import io.moraine.format.rows.DataException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * A column, or a field of a struct.
 *
 * @param chain the field, after the structs that hold it
 */
record Column(String name, List<Types.NestedField> chain) {
  private static final int MAX_TYPOS = 3;
  private static final int MAX_LISTED = 20;

  static Column named(Schema schema, String name) {
    Types.NestedField field = name.isEmpty() ? null : schema.findField(name);
    if (field == null) {
      throw new DataException("There is no column " + name, hint(schema, name));
    }
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    List<Types.NestedField> chain = new ArrayList<>(List.of(field));
    for (Integer id = parents.get(field.fieldId()); id != null; id = parents.get(id)) {
      chain.add(0, schema.findField(id));
      if (!chain.get(0).type().isStructType()) {
        throw new DataException(
            "The column %s is inside a list or a map".formatted(name), "Use an sql check.");
      }
    }
    return new Column(name, chain);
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
    return chain.get(chain.size() - 1).fieldId();
  }

  Type type() {
    return chain.get(chain.size() - 1).type();
  }

  /** The top-level column that it is, or is in. */
  Types.NestedField top() {
    return chain.get(0);
  }

  boolean isInOptionalStruct() {
    return chain.subList(0, chain.size() - 1).stream().anyMatch(Types.NestedField::isOptional);
  }

  /** Where a record with these top-level columns has it. */
  int[] pathIn(Schema projection) {
    int[] path = new int[chain.size()];
    Type parent = projection.asStruct();
    for (int depth = 0; depth < path.length; depth++) {
      Types.NestedField field = parent.asStructType().field(chain.get(depth).fieldId());
      path[depth] = parent.asStructType().fields().indexOf(field);
      parent = field.type();
    }
    return path;
  }
}
