package io.moraine.core.testing;

import org.apache.iceberg.DataFile;

/**
 * A row and where it lies.
 *
 * @param file null until the row is written
 * @param rowId its row id in format v3, else null
 * @param updatedAt the sequence number of its last update in format v3, else null
 */
public record StoredRow(Row row, DataFile file, long position, Long rowId, Long updatedAt) {
  static StoredRow fresh(Row row) {
    return new StoredRow(row, null, 0, null, null);
  }

  StoredRow updatedTo(Row changed) {
    return new StoredRow(changed, null, 0, rowId, null);
  }
}
