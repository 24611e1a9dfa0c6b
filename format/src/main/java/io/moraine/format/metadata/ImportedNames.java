package io.moraine.format.metadata;

import static org.apache.iceberg.TableProperties.DEFAULT_NAME_MAPPING;

import io.moraine.format.storage.TableFolders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * Keeps each name in an imported folder's name mapping with its field. Iceberg's clients give any
 * column that they add or alter its own name there, and take that name from other fields, so the
 * files would show one column's values under another.
 */
final class ImportedNames {
  private ImportedNames() {}

  /** Undoes what a change of schema did by the way, and refuses the same if it was asked for. */
  static TableMetadata keep(TableMetadata base, TableMetadata updated) {
    String before = base.properties().get(DEFAULT_NAME_MAPPING);
    String after = updated.properties().get(DEFAULT_NAME_MAPPING);
    boolean isImported =
        base.properties().containsKey(TableFolders.IMPORT_LEDGER)
            || updated.properties().containsKey(TableFolders.IMPORT_LEDGER);
    if (!isImported || before == null || before.equals(after)) {
      return updated;
    } else if (after == null) {
      // Without a mapping, Iceberg's Java readers would give the columns ids by their position.
      throw refusal();
    }
    MappedFields wanted = NameMappingParser.fromJson(after).asMappedFields();
    List<MappedField> kept = kept(NameMappingParser.fromJson(before).asMappedFields(), wanted);
    if (kept.equals(wanted.fields())) {
      return updated;
    } else if (base.currentSchemaId() == updated.currentSchemaId()) {
      throw refusal();
    }
    return TableMetadata.buildFrom(updated)
        .setProperties(Map.of(DEFAULT_NAME_MAPPING, NameMappingParser.toJson(NameMapping.of(kept))))
        .build();
  }

  private static InvalidMetadataException refusal() {
    return new InvalidMetadataException(
        "The table's imported files are read by the names in %s, so none can be moved or removed"
            .formatted(DEFAULT_NAME_MAPPING));
  }

  private static List<MappedField> kept(MappedFields before, @Nullable MappedFields after) {
    List<MappedField> fields = new ArrayList<>();
    for (MappedField field : after == null ? List.<MappedField>of() : after.fields()) {
      MappedField old = field.id() == null ? null : before.field(field.id());
      Set<String> names = new TreeSet<>(field.names());
      names.removeIf(name -> before.id(name) != null);
      MappedFields nested = field.nestedMapping();
      if (old != null) {
        names.addAll(old.names());
        if (old.nestedMapping() != null) {
          nested = MappedFields.of(kept(old.nestedMapping(), nested));
        }
      }
      if (old != null || !names.isEmpty() || field.names().isEmpty()) {
        fields.add(MappedField.of(field.id(), names, nested));
      }
    }
    for (MappedField old : before.fields()) {
      if (old.id() != null
          && fields.stream().noneMatch(field -> Objects.equals(field.id(), old.id()))) {
        fields.add(old);
      }
    }
    return fields;
  }
}
