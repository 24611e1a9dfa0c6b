package io.moraine.format.rowdiff;

import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

/**
 * One of the two versions in a diff.
 *
 * @param columns the diff's columns, under this version's field ids
 */
record DiffSide(TableVersion version, Schema columns, LiveRows live, boolean isAfter) {
  TableMetadata table() {
    return version.metadata();
  }
}
