package io.moraine.format.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.moraine.format.text.Phrases;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * Finds the changes of a schema that can break a reader or a writer. Widening is one: a reader that
 * expects an int fails on a long.
 */
final class SchemaCheck implements Check {
  private record Break(String column, String change) {}

  private final List<Break> breaks = new ArrayList<>();

  @Override
  public Finding run(Subject subject, Run run) {
    TableMetadata before = subject.before();
    TableMetadata now = subject.candidate().table();
    if (before == null) {
      return Finding.pass("The table is new");
    }
    // The field ids of two tables have nothing to do with each other.
    compare(
        "",
        before.schema().columns(),
        now.schema().columns(),
        Objects.equals(before.uuid(), now.uuid())
            ? Types.NestedField::fieldId
            : Types.NestedField::name);
    if (breaks.isEmpty()) {
      return Finding.pass("The schema has no breaking change");
    }
    return new Finding(
        false,
        (long) breaks.size(),
        "The schema has %s: %s was %s%s"
            .formatted(
                Phrases.count(breaks.size(), "breaking change"),
                breaks.get(0).column,
                breaks.get(0).change,
                breaks.size() > 1 ? ", and more" : ""),
        List.of("column", "change"),
        breaks.stream()
            .limit(Offenders.MAX_SAMPLES)
            .map(one -> List.<JsonNode>of(new TextNode(one.column), new TextNode(one.change)))
            .toList());
  }

  private void compare(
      String prefix,
      List<Types.NestedField> before,
      List<Types.NestedField> now,
      Function<Types.NestedField, Object> identity) {
    Map<Object, Types.NestedField> added = new LinkedHashMap<>();
    now.forEach(field -> added.put(identity.apply(field), field));
    Set<String> names = now.stream().map(Types.NestedField::name).collect(Collectors.toSet());
    Set<String> replaced = new HashSet<>();
    for (Types.NestedField old : before) {
      String name = prefix + old.name();
      Types.NestedField field = added.remove(identity.apply(old));
      if (field == null && names.contains(old.name())) {
        replaced.add(old.name());
        breaks.add(new Break(name, "replaced by another column of that name"));
      } else if (field == null) {
        breaks.add(new Break(name, "dropped"));
      } else {
        changesOf(old, field).forEach(change -> breaks.add(new Break(name, change)));
        if (old.type().isNestedType() && old.type().typeId() == field.type().typeId()) {
          compare(
              name + ".",
              old.type().asNestedType().fields(),
              field.type().asNestedType().fields(),
              identity);
        }
      }
    }
    for (Types.NestedField field : added.values()) {
      if (field.isRequired()
          && (field.initialDefault() == null || field.writeDefault() == null)
          && !replaced.contains(field.name())) {
        breaks.add(new Break(prefix + field.name(), "added as required, without a default"));
      }
    }
  }

  private static List<String> changesOf(Types.NestedField old, Types.NestedField field) {
    List<String> changes = new ArrayList<>();
    if (!old.name().equals(field.name())) {
      changes.add("renamed to " + field.name());
    }
    if (!typeName(old.type()).equals(typeName(field.type()))) {
      changes.add("changed from %s to %s".formatted(typeName(old.type()), typeName(field.type())));
    }
    if (old.isRequired() != field.isRequired()) {
      changes.add(field.isRequired() ? "made required" : "made optional");
    } else if (field.isRequired() && old.writeDefault() != null && field.writeDefault() == null) {
      changes.add("left required, without its default");
    }
    return changes;
  }

  private static String typeName(Type type) {
    return type.isNestedType() ? type.typeId().name().toLowerCase(Locale.ROOT) : type.toString();
  }
}
