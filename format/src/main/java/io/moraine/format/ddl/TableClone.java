package io.moraine.format.ddl;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.format.metadata.MetadataJson;
import io.moraine.format.storage.TableFolders;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;

/** Makes the metadata of a table that starts with another's files and then goes its own way. */
public final class TableClone {

  private TableClone() {}

  /** It keeps every snapshot, ref, schema and spec, with their ids. */
  public static TableMetadata of(TableMetadata source, UUID id, String location) {
    ObjectNode json = MetadataJson.toTree(source);
    json.put("table-uuid", id.toString()).put("location", location);
    // The earlier metadata files are the source's, and a client may delete those it finds here.
    json.putArray("metadata-log");
    json.withObjectProperty("properties")
        .put(TableProperties.GC_ENABLED, "false")
        .remove(TableFolders.PATH_PROPERTIES);
    if (!source.snapshots().isEmpty()) {
      TableFolders.of(location, Map.of())
          .inheriting(TableFolders.of(source).own())
          .forEach(json.withObjectProperty("properties")::put);
    }
    return TableMetadataParser.fromJson(json);
  }
}
