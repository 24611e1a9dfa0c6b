package io.moraine.format.merge;

import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What one replayed snapshot does to the target.
 *
 * @param removed as the target lists them
 */
record SnapshotEdit(List<Addition> added, List<LiveFiles.Found> removed) {

  /**
   * A file to add. Null stands for the new snapshot's sequence number, and for fresh row ids.
   *
   * @param home the metadata in which the file's sort order id has its meaning
   */
  record Addition(
      TrackedFile file,
      TableMetadata home,
      @Nullable Long sequenceNumber,
      @Nullable Long firstRowId) {}

  boolean isEmpty() {
    return added.isEmpty() && removed.isEmpty();
  }
}
