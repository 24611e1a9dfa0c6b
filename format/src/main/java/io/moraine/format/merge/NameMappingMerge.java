package io.moraine.format.merge;

import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * Merges the property that maps the column names of imported files to field ids. Engines rewrite it
 * with every new column, so as one value it would make any two schema changes a conflict.
 */
final class NameMappingMerge {
  private NameMappingMerge() {}

  /** A name under the ids of the fields around it, which are written as {@code /3/7}. */
  private record Name(String parents, String name) implements Comparable<Name> {
    @Override
    public int compareTo(Name other) {
      int order = parents.compareTo(other.parents);
      return order != 0 ? order : name.compareTo(other.name);
    }
  }

  /** The mapping merged name by name; empty if a name has two ids, or a mapping is not plain. */
  static Optional<String> merge(
      List<Map<String, String>> bases, Map<String, String> ours, Map<String, String> theirs) {
    if (!ours.containsKey(TableProperties.DEFAULT_NAME_MAPPING)
        || !theirs.containsKey(TableProperties.DEFAULT_NAME_MAPPING)) {
      return Optional.empty();
    }
    try {
      ThreeWay.MergedMap<Name, Integer> merged =
          ThreeWay.maps(
              bases.stream().map(NameMappingMerge::idsOf).toList(), idsOf(ours), idsOf(theirs));
      return merged.clashes().isEmpty()
          ? Optional.of(NameMappingParser.toJson(NameMapping.of(assemble("", merged.values()))))
          : Optional.empty();
    } catch (IllegalArgumentException | UncheckedIOException notPlain) {
      return Optional.empty();
    }
  }

  private static Map<Name, Integer> idsOf(Map<String, String> properties) {
    Map<Name, Integer> ids = new HashMap<>();
    String json = properties.get(TableProperties.DEFAULT_NAME_MAPPING);
    if (json != null) {
      collect("", NameMappingParser.fromJson(json).asMappedFields(), ids);
    }
    return ids;
  }

  private static void collect(
      String parents, @Nullable MappedFields fields, Map<Name, Integer> ids) {
    for (MappedField field : fields == null ? List.<MappedField>of() : fields.fields()) {
      if (field.id() == null || field.names().isEmpty()) {
        throw new IllegalArgumentException("A mapped field lacks its id or its names");
      }
      field.names().forEach(name -> ids.put(new Name(parents, name), field.id()));
      collect(parents + "/" + field.id(), field.nestedMapping(), ids);
    }
  }

  private static List<MappedField> assemble(String parents, Map<Name, Integer> ids) {
    Map<Integer, List<String>> names =
        ids.entrySet().stream()
            .filter(entry -> entry.getKey().parents().equals(parents))
            .collect(
                Collectors.groupingBy(
                    Map.Entry::getValue,
                    TreeMap::new,
                    Collectors.mapping(entry -> entry.getKey().name(), Collectors.toList())));
    return names.entrySet().stream()
        .map(
            field -> {
              List<MappedField> nested = assemble(parents + "/" + field.getKey(), ids);
              return MappedField.of(
                  field.getKey(),
                  field.getValue(),
                  nested.isEmpty() ? null : MappedFields.of(nested));
            })
        .toList();
  }
}
