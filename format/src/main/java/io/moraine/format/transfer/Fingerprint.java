package io.moraine.format.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;

/**
 * A short text that is equal for two versions with the same rows and definition, whichever catalog
 * holds them. Folders, old snapshots and the ids of schemas and specs do not count, since moving,
 * expiring and merging change them.
 */
public final class Fingerprint {
  private Fingerprint() {}

  public static String of(TableMetadata table) {
    ArrayNode parts = JsonUtil.mapper().createArrayNode().add(table.formatVersion());
    add(parts, table.schema(), table.properties());
    ArrayNode spec = parts.addArray();
    table
        .spec()
        .fields()
        .forEach(
            field ->
                spec.add(field.sourceId()).add(field.name()).add(field.transform().toString()));
    ArrayNode order = parts.addArray();
    table
        .sortOrder()
        .fields()
        .forEach(
            field ->
                order
                    .add(field.sourceId())
                    .add(field.transform().toString())
                    .add(field.direction().name())
                    .add(field.nullOrder().name()));
    ObjectNode refs = parts.addObject();
    new TreeMap<>(table.refs()).forEach((name, ref) -> refs.put(name, ref.snapshotId()));
    return hash(parts);
  }

  public static String of(ViewMetadata view) {
    ViewVersion version = view.currentVersion();
    ArrayNode parts = JsonUtil.mapper().createArrayNode().add(version.defaultCatalog());
    add(parts, view.schema(), view.properties());
    Stream.of(version.defaultNamespace().levels()).forEach(parts.addArray()::add);
    for (var representation : version.representations()) {
      if (representation instanceof SQLViewRepresentation sql) {
        parts.add(sql.dialect()).add(sql.sql());
      }
    }
    return hash(parts);
  }

  private static void add(ArrayNode parts, Schema schema, Map<String, String> properties) {
    parts.add(SchemaParser.toJson(new Schema(schema.columns(), schema.identifierFieldIds())));
    ObjectNode own = parts.addObject();
    new TreeMap<>(properties)
        .forEach(
            (key, value) -> {
              if (!Relocation.isOfTheCatalog(key)) {
                own.put(key, value);
              }
            });
  }

  private static String hash(ArrayNode parts) {
    return UUID.nameUUIDFromBytes(parts.toString().getBytes(UTF_8)).toString().replace("-", "");
  }
}
