package io.moraine.format.merge;

import static java.util.Objects.requireNonNullElse;

import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;

/** One move of a table's rows: a snapshot, or the undoing of some. It is known without any I/O. */
record Step(UUID change, SnapshotAt from, SnapshotAt to, Kind kind) {
  /** Marks a snapshot that puts back earlier files exactly, and may so undelete rows. */
  static final String UNDO_PROPERTY = "moraine.undo";

  enum Kind {
    SNAPSHOT,
    /** A revert that is yet to be made. */
    INVERSE,
    ROLLBACK
  }

  Map<String, String> summary() {
    Snapshot snapshot = to.snapshot();
    return kind != Kind.SNAPSHOT || snapshot == null
        ? Map.of()
        : requireNonNullElse(snapshot.summary(), Map.of());
  }

  /** Empty where no snapshot records one. */
  Optional<String> operation() {
    return Optional.ofNullable(to.snapshot())
        .filter(snapshot -> kind == Kind.SNAPSHOT)
        .map(Snapshot::operation);
  }

  boolean isUndo() {
    return kind != Kind.SNAPSHOT || summary().containsKey(UNDO_PROPERTY);
  }

  /** Whether it rewrites files or manifests and changes no row. */
  boolean isCompaction() {
    return operation().filter(DataOperations.REPLACE::equals).isPresent();
  }

  boolean isDynamicOverwrite() {
    return Boolean.parseBoolean(summary().get(SnapshotSummary.REPLACE_PARTITIONS_PROP));
  }

  boolean mayWriteRows() {
    boolean addsNothing =
        operation().filter(DataOperations.DELETE::equals).isPresent()
            || "0".equals(summary().get(SnapshotSummary.ADDED_RECORDS_PROP));
    return !isCompaction() && !addsNothing && !undoesOneAppend();
  }

  /** Whether it may have copied earlier rows into new files, with only the columns that it knew. */
  boolean mayCopyRows() {
    boolean rewrites =
        isCompaction() || operation().filter(DataOperations.OVERWRITE::equals).isPresent();
    return rewrites
        && !isUndo()
        && !isDynamicOverwrite()
        && summary().containsKey(SnapshotSummary.ADDED_FILES_PROP);
  }

  private boolean undoesOneAppend() {
    Snapshot undone = from.snapshot();
    Snapshot earlier = to.snapshot();
    return kind != Kind.SNAPSHOT
        && undone != null
        && DataOperations.APPEND.equals(undone.operation())
        && Objects.equals(undone.parentId(), earlier == null ? null : earlier.snapshotId());
  }
}
