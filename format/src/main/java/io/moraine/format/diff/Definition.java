package io.moraine.format.diff;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/**
 * All that a person would call the definition of a table, view or namespace, in a form that can be
 * shown and compared.
 *
 * @param settings single values by name, such as the partitioning
 */
public record Definition(
    List<Field> fields, Map<String, String> settings, Map<String, String> properties) {
  public static final Definition NONE = new Definition(List.of(), Map.of(), Map.of());

  /** One item before and after; null on the side that lacks it. */
  public record Delta<K, V>(K key, @Nullable V before, @Nullable V after) {}

  public static Definition of(TableMetadata table) {
    Map<String, String> settings = new HashMap<>();
    settings.put("formatVersion", String.valueOf(table.formatVersion()));
    settings.put("location", table.location());
    settings.put("partitioning", String.join(", ", partitioning(table)));
    settings.put("sortOrder", String.join(", ", sortOrder(table)));
    settings.values().removeIf(String::isEmpty);
    table
        .refs()
        .forEach(
            (name, ref) ->
                settings.put(
                    name.equals(SnapshotRef.MAIN_BRANCH) ? "currentSnapshot" : "ref:" + name,
                    String.valueOf(ref.snapshotId())));
    return new Definition(Field.allOf(table.schema()), settings, table.properties());
  }

  public static Definition of(ViewMetadata view) {
    Map<String, String> settings = new HashMap<>(Map.of("location", view.location()));
    sql(view).forEach((dialect, text) -> settings.put("sql:" + dialect, text));
    return new Definition(Field.allOf(view.schema()), settings, view.properties());
  }

  public static Definition ofProperties(Map<String, String> properties) {
    return new Definition(List.of(), Map.of(), properties);
  }

  /** Expressions such as {@code month(ts)} and {@code bucket(16, id)}. */
  public static List<String> partitioning(TableMetadata table) {
    return table.spec().fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(
            field ->
                expression(
                    field.transform().toString(), table.schema().findColumnName(field.sourceId())))
        .toList();
  }

  public static List<String> sortOrder(TableMetadata table) {
    return table.sortOrder().fields().stream()
        .map(
            field ->
                "%s %s %s"
                    .formatted(
                        expression(
                            field.transform().toString(),
                            table.schema().findColumnName(field.sourceId())),
                        field.direction(),
                        field.nullOrder()))
        .toList();
  }

  public static Map<String, String> sql(ViewMetadata view) {
    Map<String, String> byDialect = new TreeMap<>();
    for (var representation : view.currentVersion().representations()) {
      if (representation instanceof SQLViewRepresentation sql) {
        byDialect.put(sql.dialect(), sql.sql());
      }
    }
    return byDialect;
  }

  private static String expression(String transform, String column) {
    if (transform.equals("identity")) {
      return column;
    }
    return transform.endsWith("]")
        ? transform.replace("[", "(").replace("]", ", ") + column + ")"
        : "%s(%s)".formatted(transform, column);
  }

  public List<Delta<Integer, Field>> fieldChanges(Definition after) {
    return deltas(fieldsById(), after.fieldsById());
  }

  /** Includes {@code columnOrder} when columns that both have stand in another order. */
  public List<Delta<String, String>> settingChanges(Definition after) {
    List<Delta<String, String>> changes = new ArrayList<>(deltas(settings, after.settings));
    if (!idsSharedWith(after).equals(after.idsSharedWith(this))) {
      changes.add(new Delta<>("columnOrder", fieldNames(), after.fieldNames()));
    }
    return changes;
  }

  public List<Delta<String, String>> propertyChanges(Definition after) {
    return deltas(properties, after.properties);
  }

  private List<Integer> idsSharedWith(Definition other) {
    return fields.stream().map(Field::id).filter(other.fieldsById()::containsKey).toList();
  }

  private String fieldNames() {
    return fields.stream().map(Field::name).collect(Collectors.joining(", "));
  }

  private Map<Integer, Field> fieldsById() {
    return fields.stream().collect(Collectors.toMap(Field::id, field -> field));
  }

  private static <K extends Comparable<K>, V> List<Delta<K, V>> deltas(
      Map<K, V> before, Map<K, V> after) {
    return Stream.concat(before.keySet().stream(), after.keySet().stream())
        .distinct()
        .sorted()
        .filter(key -> !Objects.equals(before.get(key), after.get(key)))
        .map(key -> new Delta<>(key, before.get(key), after.get(key)))
        .toList();
  }
}
