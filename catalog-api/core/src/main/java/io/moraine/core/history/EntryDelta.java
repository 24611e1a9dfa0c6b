package io.moraine.core.history;

import static java.util.Objects.requireNonNull;

import io.moraine.core.entry.Entry;
import io.moraine.format.diff.Definition;
import io.moraine.format.diff.RowCounts;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * What happened to one namespace, table or view between two commits.
 *
 * @param before null if it was added
 * @param after null if it was dropped
 * @param snapshotsAdded the newest first
 * @param warning why part of this is unknown
 */
public record EntryDelta(
    @Nullable Entry before,
    @Nullable Entry after,
    Definition definitionBefore,
    Definition definitionAfter,
    List<Snapshot> snapshotsAdded,
    int snapshotsRemoved,
    RowCounts rows,
    @Nullable String warning) {

  /** The entry as it last stood. */
  public Entry entry() {
    return after != null ? after : requireNonNull(before);
  }
}
