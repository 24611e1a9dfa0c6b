package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Refuses to take a column, or a name, from anything that depends on it. */
final class ColumnGuards {
  private final TableMetadata table;
  private final Schema schema;
  private final ExistingRows rows;

  ColumnGuards(TableMetadata table, ExistingRows rows) {
    this.table = table;
    this.schema = table.schema();
    this.rows = rows;
  }

  void checkDrop(Types.NestedField field) {
    String refusal = "Cannot drop " + Columns.name(schema, field) + ": ";
    Set<Integer> ids = TypeUtil.indexById(Types.StructType.of(field)).keySet();
    if (Columns.siblings(schema, field).size() == 1) {
      throw new DataException(
          refusal + "a table or struct needs at least one column", "Add another one first.");
    }
    if (!Collections.disjoint(ids, schema.identifierFieldIds())) {
      throw new DataException(
          refusal + "the key uses it", "Give another --key, or --key none, ahead of --drop.");
    }
    if (table.sortOrder().fields().stream().anyMatch(sort -> ids.contains(sort.sourceId()))) {
      throw new DataException(
          refusal + "the table is sorted by it",
          "Give another --sort-by, or --sort-by none, ahead of --drop.");
    }
    checkSpecs(refusal, ids);
    Optional<DeleteFile> delete = rows.equalityDeleteOn(ids);
    if (delete.isPresent()) {
      throw new DataException(
          refusal + "rows are deleted by its values, in " + delete.get().location(),
          "Rewrite the table's data first, so that it needs no equality deletes.");
    }
  }

  private void checkSpecs(String refusal, Set<Integer> ids) {
    for (PartitionField field : table.spec().fields()) {
      if (ids.contains(field.sourceId())) {
        throw field.transform().isVoid()
            ? new DataException(
                refusal + "format v1 keeps every column that the table was ever partitioned by",
                "Give --property format-version=2 and then --partition-by, ahead of --drop.")
            : new DataException(
                refusal + "the table is partitioned by it",
                "Give another --partition-by, or --partition-by none, ahead of --drop.");
      }
    }
    for (PartitionSpec spec : table.specs()) {
      if (spec.fields().stream().anyMatch(field -> ids.contains(field.sourceId()))
          && rows.hasFilesOf(spec)) {
        throw new DataException(
            refusal + "some of the table's files are still partitioned by it",
            "Change the partitioning, rewrite the table's data, and then drop the column.");
      }
    }
  }

  /**
   * Sees that a field may take a name.
   *
   * @param parent the struct that holds it, or null at the top
   * @param field null if it is new
   */
  void checkName(
      Types.@Nullable NestedField parent, Types.@Nullable NestedField field, String name) {
    String fullName = parent == null ? name : Columns.name(schema, parent) + "." + name;
    int id = field == null ? -1 : field.fieldId();
    List<Types.NestedField> siblings =
        parent == null ? schema.columns() : parent.type().asStructType().fields();
    for (Types.NestedField other : siblings) {
      if (other.fieldId() != id && other.name().equalsIgnoreCase(name)) {
        throw new DataException(
            "There is already a column " + Columns.name(schema, other),
            other.name().equals(name) ? null : "Names must differ by more than letter case.");
      }
    }
    if (table.specs().stream()
        .flatMap(spec -> spec.fields().stream())
        .anyMatch(known -> known.name().equals(fullName) && known.sourceId() != id)) {
      throw new DataException(
          fullName + " is the name of a partition field that the table has or had",
          "Choose another name.");
    }
    if (mappedSiblings(parent).stream()
            .anyMatch(known -> known.names().contains(name) && !Objects.equals(known.id(), id))
        && rows.any()) {
      throw new DataException(
          "The table's name mapping gives %s to another column, so imported files would show that"
                  .formatted(fullName)
              + " column's values under it",
          "Choose another name.");
    }
  }

  /** Files without field ids are read by these names. */
  private List<MappedField> mappedSiblings(Types.@Nullable NestedField parent) {
    String json = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (json == null) {
      return List.of();
    }
    NameMapping mapping = NameMappingParser.fromJson(json);
    Optional<MappedFields> fields =
        parent == null
            ? Optional.of(mapping.asMappedFields())
            : Optional.ofNullable(mapping.find(parent.fieldId())).map(MappedField::nestedMapping);
    return fields.map(MappedFields::fields).orElse(List.of());
  }
}
