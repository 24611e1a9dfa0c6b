package io.moraine.format.folder;

import io.moraine.format.rows.DataException;
import io.moraine.format.storage.TableFolders;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Gives a table's metadata the schema, name mapping and folder that imported files need. */
final class Definitions {
  private static final int NANOSECOND_FORMAT_VERSION = 3;

  private Definitions() {}

  /**
   * @param staged has no columns, since a catalog would give them ids of its own choosing
   */
  static TableMetadata ofNewTable(
      TableMetadata staged, Column root, List<Column> partitionColumns, String folder) {
    return explained(
        () -> {
          TableMetadata.Builder table = TableMetadata.buildFrom(staged);
          if (hasNanoseconds(root) && staged.formatVersion() < NANOSECOND_FORMAT_VERSION) {
            table.upgradeFormatVersion(NANOSECOND_FORMAT_VERSION);
          }
          Schema schema = define(table, staged, root, folder);
          new MetadataUpdate.RemoveSchemas(Set.of(staged.currentSchemaId())).applyTo(table);
          if (!partitionColumns.isEmpty()) {
            table.setDefaultPartitionSpec(Partitions.newSpec(schema, partitionColumns));
            new MetadataUpdate.RemovePartitionSpecs(Set.of(staged.defaultSpecId())).applyTo(table);
          }
          return table.build();
        });
  }

  static TableMetadata of(TableMetadata base, Column root, String folder) {
    if (hasNanoseconds(root) && base.formatVersion() < NANOSECOND_FORMAT_VERSION) {
      throw new DataException(
          "A new column holds timestamps in nanoseconds, which need format version 3",
          "Upgrade the table: moraine table alter TABLE --property format-version=3");
    }
    return explained(
        () -> {
          TableMetadata.Builder table = TableMetadata.buildFrom(base);
          define(table, base, root, folder);
          return table.build();
        });
  }

  static boolean hasNanoseconds(Column root) {
    return root.descendants()
        .anyMatch(
            column ->
                column.primitive() != null && column.type().typeId() == Type.TypeID.TIMESTAMP_NANO);
  }

  private static Schema define(
      TableMetadata.Builder table, TableMetadata base, Column root, String folder) {
    Schema schema = TableColumns.schema(root, base.schema());
    Set<Integer> all = FieldIds.of(root);
    int lastId = Math.max(base.lastColumnId(), all.stream().max(Integer::compare).orElse(0));
    Set<Integer> unused = new TreeSet<>(all);
    unused.removeIf(id -> id <= base.lastColumnId() || schema.findField(id) != null);
    if (!unused.isEmpty()) {
      // Only a schema can take ids. These are in files, so a later column must not get them.
      List<Types.NestedField> fields = new ArrayList<>(schema.columns());
      unused.forEach(
          id ->
              fields.add(Types.NestedField.optional(id, "_dropped_" + id, Types.BinaryType.get())));
      table.addSchema(new Schema(fields));
    }
    if (!schema.sameSchema(base.schema())) {
      table.setCurrentSchema(schema, lastId);
    }
    Map<String, String> properties =
        new HashMap<>(TableFolders.of(base).inheriting(List.of(folder)));
    properties.put(
        TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(TableColumns.mapping(root)));
    properties.entrySet().removeAll(base.properties().entrySet());
    table.setProperties(properties);
    return schema;
  }

  private static TableMetadata explained(Supplier<TableMetadata> build) {
    try {
      return build.get();
    } catch (IllegalArgumentException | IllegalStateException | ValidationException e) {
      throw new DataException("The table cannot take the source's columns: " + e.getMessage());
    }
  }
}
