package io.moraine.format.merge;

import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A state of a table's rows.
 *
 * @param home metadata that gives the snapshot's spec, sort order and schema ids their meaning
 * @param snapshot null for a table without rows
 */
record SnapshotAt(TableMetadata home, @Nullable Snapshot snapshot) {
  static SnapshotAt current(TableMetadata table) {
    return new SnapshotAt(table, table.currentSnapshot());
  }

  /** The schema that the snapshot was written with. */
  Schema schema() {
    return snapshot == null || snapshot.schemaId() == null
        ? home.schema()
        : home.schemasById().getOrDefault(snapshot.schemaId(), home.schema());
  }
}
