package io.moraine.core.merge.oracle;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.SortField;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;

/**
 * All of a table but its rows, as attributes that merge one by one. A column is known by its field
 * id and the name that it was born with, so one id with two meanings makes two columns.
 */
record Definition(Map<String, String> attributes) {
  static final Definition NONE = new Definition(Map.of());
  static final String ABSENT = "";
  static final String NAME = "name";
  static final String KEY = "key";
  static final String SPEC = "spec";
  static final List<String> PROPERTIES = List.of("owner", "tier");

  private static final String COLUMN = "column ";
  private static final String TYPE = "type of ";

  /** Reads a definition; a field that is none of the known columns is a new one. */
  static Definition of(String name, TableMetadata table, Collection<String> knownColumns) {
    Map<String, String> all = new TreeMap<>();
    all.put(NAME, name);
    all.put(KEY, String.join(",", table.schema().identifierFieldNames()));
    all.put(
        SPEC,
        table.spec().fields().stream()
            .filter(field -> !field.transform().isVoid())
            .map(field -> field.transform() + "(" + field.sourceId() + ")")
            .collect(Collectors.joining(",")));
    all.put(
        "order",
        table.sortOrder().fields().stream()
            .map(SortField::toString)
            .collect(Collectors.joining(",")));
    PROPERTIES.forEach(property -> all.put(property, table.property(property, ABSENT)));
    for (Types.NestedField field : table.schema().columns()) {
      String prefix = COLUMN + field.fieldId() + "/";
      if (!Set.of("id", "part", "value").contains(field.name())) {
        String column =
            knownColumns.stream()
                .filter(known -> known.startsWith(prefix))
                .findFirst()
                .orElse(prefix + field.name());
        all.put(column, field.name());
        all.put(typeOf(column), field.type().toString());
      }
    }
    return new Definition(all);
  }

  static boolean isColumn(String attribute) {
    return attribute.startsWith(COLUMN);
  }

  static String typeOf(String column) {
    return TYPE + column;
  }

  /** The column that an attribute describes, or else the attribute itself. */
  static String subjectOf(String attribute) {
    return attribute.startsWith(TYPE) ? attribute.substring(TYPE.length()) : attribute;
  }

  String get(String attribute) {
    return attributes.getOrDefault(attribute, ABSENT);
  }

  boolean has(String attribute) {
    return !get(attribute).isEmpty();
  }

  List<String> columns() {
    return attributes.keySet().stream().filter(key -> isColumn(key) && has(key)).sorted().toList();
  }

  /** The attributes that differ, with the other's values. */
  Map<String, String> changesTo(Definition other) {
    Map<String, String> changes = new TreeMap<>();
    Stream.concat(attributes.keySet().stream(), other.attributes.keySet().stream())
        .filter(key -> !get(key).equals(other.get(key)))
        .forEach(key -> changes.put(key, other.get(key)));
    return changes;
  }
}
