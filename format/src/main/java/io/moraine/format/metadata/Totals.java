package io.moraine.format.metadata;

import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The size of a table as its current snapshot's summary states it; null where it does not. */
public record Totals(
    @Nullable Long rows,
    @Nullable Long dataFiles,
    @Nullable Long deleteFiles,
    @Nullable Long bytes) {
  public static final Totals UNKNOWN = new Totals(null, null, null, null);

  public static Totals of(TableMetadata table) {
    Snapshot current = table.currentSnapshot();
    if (current == null) {
      return new Totals(0L, 0L, 0L, 0L);
    }
    return new Totals(
        count(current, SnapshotSummary.TOTAL_RECORDS_PROP),
        count(current, SnapshotSummary.TOTAL_DATA_FILES_PROP),
        count(current, SnapshotSummary.TOTAL_DELETE_FILES_PROP),
        count(current, SnapshotSummary.TOTAL_FILE_SIZE_PROP));
  }

  /** A number from a summary, which is free text that a client wrote. */
  public static @Nullable Long count(Snapshot snapshot, String key) {
    String text = snapshot.summary() == null ? null : snapshot.summary().get(key);
    try {
      return text == null ? null : Long.valueOf(text);
    } catch (NumberFormatException e) {
      return null;
    }
  }
}
