package io.moraine.format.folder;

import java.util.List;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What an import did, or in a dry run would do.
 *
 * @param hasChanges false if the table was up to date
 * @param snapshotId null if nothing was committed
 * @param before has no columns if the table is new
 */
public record ImportResult(
    boolean isNewTable,
    boolean hasChanges,
    @Nullable Long snapshotId,
    Schema before,
    Schema after,
    List<String> partitionColumns,
    Counts counts,
    List<Fault> skipped,
    List<String> warnings) {

  /** Rows that the source has deleted inside a file are not among those added. */
  public record Counts(
      long filesAdded, long bytesAdded, long rowsAdded, long filesRemoved, long rowsRemoved) {}
}
