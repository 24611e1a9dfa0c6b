package io.moraine.format.metadata;

import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;

/**
 * A metadata file, and what is current in it.
 *
 * @param version a table's snapshot or a view's version
 */
public record Pointer(String location, long version, int schemaId, int specId, int sortOrderId) {
  /** No snapshot, or an id that is not known. */
  public static final int NONE = -1;

  public static Pointer ofTable(MetadataFile<TableMetadata> file) {
    TableMetadata table = file.metadata();
    Snapshot current = table.currentSnapshot();
    return new Pointer(
        file.location(),
        current == null ? NONE : current.snapshotId(),
        table.currentSchemaId(),
        table.defaultSpecId(),
        table.defaultSortOrderId());
  }

  public static Pointer ofView(MetadataFile<ViewMetadata> file) {
    return ofView(
        file.location(), file.metadata().currentVersionId(), file.metadata().currentSchemaId());
  }

  public static Pointer ofView(String location, long version, int schemaId) {
    return new Pointer(location, version, schemaId, NONE, NONE);
  }
}
