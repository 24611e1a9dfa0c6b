package io.moraine.format.ddl;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.format.metadata.MetadataJson;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;

/** Makes the metadata of a table that starts with another's files and then goes its own way. */
public final class TableClone {
  /** These would send the new table's files to the other's folders. */
  static final List<String> FOLDER_PROPERTIES =
      List.of(
          TableProperties.WRITE_DATA_LOCATION,
          TableProperties.WRITE_METADATA_LOCATION,
          "write.object-storage.path",
          "write.folder-storage.path");

  private TableClone() {}

  /** It keeps every snapshot, ref, schema and spec, with their ids. */
  public static TableMetadata of(TableMetadata source, UUID id, String location) {
    ObjectNode json = MetadataJson.toTree(source);
    json.put("table-uuid", id.toString()).put("location", location);
    // The earlier metadata files are the source's, and a client may delete those it finds here.
    json.putArray("metadata-log");
    json.withObjectProperty("properties")
        .put(TableProperties.GC_ENABLED, "false")
        .remove(FOLDER_PROPERTIES);
    return TableMetadataParser.fromJson(json);
  }
}
