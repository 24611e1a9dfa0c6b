package io.moraine.format.diff;

import io.moraine.format.metadata.Totals;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Rows and files that came and went. A rewritten file counts as removed and added whole. */
public record RowCounts(
    long rowsAdded,
    long rowsRemoved,
    long filesAdded,
    long filesRemoved,
    long deleteFilesAdded,
    long deleteFilesRemoved,
    long equalityDeletes) {
  public static final RowCounts NONE = new RowCounts(0, 0, 0, 0, 0, 0, 0);

  /** From summaries where they prove the answer, and from manifests otherwise. */
  public static RowCounts between(
      @Nullable TableMetadata before, @Nullable TableMetadata after, FileIO io) {
    Snapshot from = before == null ? null : before.currentSnapshot();
    Snapshot to = after == null ? null : after.currentSnapshot();
    return ofAppends(after, from, to)
        .or(
            () ->
                ofAppends(before, to, from)
                    .map(
                        counts ->
                            new RowCounts(0, counts.rowsAdded, 0, counts.filesAdded, 0, 0, 0)))
        .orElseGet(() -> of(FileDelta.between(reader(before, io), from, reader(after, io), to)));
  }

  private static Manifests reader(@Nullable TableMetadata table, FileIO io) {
    return new Manifests(io, table == null ? Map.of() : table.specsById());
  }

  /** The sum of the snapshots from an ancestor to a descendant, if all are counted appends. */
  private static Optional<RowCounts> ofAppends(
      @Nullable TableMetadata table, @Nullable Snapshot ancestor, @Nullable Snapshot descendant) {
    Long stop = ancestor == null ? null : ancestor.snapshotId();
    Long id = descendant == null ? null : descendant.snapshotId();
    long rows = 0;
    long files = 0;
    // Parents come from clients, and could form a circle.
    for (Set<Long> seen = new HashSet<>(); !Objects.equals(id, stop); ) {
      Snapshot snapshot = table == null || id == null || !seen.add(id) ? null : table.snapshot(id);
      if (snapshot == null || !DataOperations.APPEND.equals(snapshot.operation())) {
        return Optional.empty();
      }
      Long addedRows = Totals.count(snapshot, SnapshotSummary.ADDED_RECORDS_PROP);
      Long addedFiles = Totals.count(snapshot, SnapshotSummary.ADDED_FILES_PROP);
      if (addedRows == null || addedFiles == null) {
        return Optional.empty();
      }
      rows += addedRows;
      files += addedFiles;
      id = snapshot.parentId();
    }
    return Optional.of(new RowCounts(rows, 0, files, 0, 0, 0, 0));
  }

  private static RowCounts of(FileDelta delta) {
    // Net, because a new deletion vector repeats the positions of the one that it replaces, and
    // the deleted rows of a removed file were gone already.
    long positions =
        records(delta.added(), FileContent.POSITION_DELETES)
            - records(delta.removed(), FileContent.POSITION_DELETES);
    long removed = records(delta.removed(), FileContent.DATA) + positions;
    long filesAdded = dataFiles(delta.added());
    long filesRemoved = dataFiles(delta.removed());
    return new RowCounts(
        records(delta.added(), FileContent.DATA) + Math.max(0, -removed),
        Math.max(0, removed),
        filesAdded,
        filesRemoved,
        delta.added().size() - filesAdded,
        delta.removed().size() - filesRemoved,
        records(delta.added(), FileContent.EQUALITY_DELETES));
  }

  private static long records(List<ContentFile<?>> files, FileContent content) {
    return files.stream()
        .filter(file -> file.content() == content)
        .mapToLong(ContentFile::recordCount)
        .sum();
  }

  private static long dataFiles(List<ContentFile<?>> files) {
    return files.stream().filter(file -> file.content() == FileContent.DATA).count();
  }
}
