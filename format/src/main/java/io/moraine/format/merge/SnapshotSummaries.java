package io.moraine.format.merge;

import static java.util.Objects.requireNonNull;

import io.moraine.format.metadata.Totals;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.jspecify.annotations.Nullable;

/** The summary of a replayed snapshot: the writer's own notes, and counts made anew. */
public final class SnapshotSummaries {
  private static final String REPLAYED_FROM = "moraine.replayed-snapshot-id";
  private static final Pattern COUNTED =
      Pattern.compile(
          "(added|deleted|removed|total|manifests)-.*|changed-partition-count|entries-processed|partition-summaries-included|partitions\\..*");

  /** Each total with what raises and what lowers it. */
  private static final List<List<String>> TOTALS =
      List.of(
          List.of(
              SnapshotSummary.TOTAL_RECORDS_PROP,
              SnapshotSummary.ADDED_RECORDS_PROP,
              SnapshotSummary.DELETED_RECORDS_PROP),
          List.of(
              SnapshotSummary.TOTAL_FILE_SIZE_PROP,
              SnapshotSummary.ADDED_FILE_SIZE_PROP,
              SnapshotSummary.REMOVED_FILE_SIZE_PROP),
          List.of(
              SnapshotSummary.TOTAL_DATA_FILES_PROP,
              SnapshotSummary.ADDED_FILES_PROP,
              SnapshotSummary.DELETED_FILES_PROP),
          List.of(
              SnapshotSummary.TOTAL_DELETE_FILES_PROP,
              SnapshotSummary.ADDED_DELETE_FILES_PROP,
              SnapshotSummary.REMOVED_DELETE_FILES_PROP),
          List.of(
              SnapshotSummary.TOTAL_POS_DELETES_PROP,
              SnapshotSummary.ADDED_POS_DELETES_PROP,
              SnapshotSummary.REMOVED_POS_DELETES_PROP),
          List.of(
              SnapshotSummary.TOTAL_EQ_DELETES_PROP,
              SnapshotSummary.ADDED_EQ_DELETES_PROP,
              SnapshotSummary.REMOVED_EQ_DELETES_PROP));

  private SnapshotSummaries() {}

  static Map<String, String> of(
      Step step, SnapshotEdit edit, @Nullable Snapshot parent, MergeInput.Purpose purpose) {
    Map<String, String> summary = new TreeMap<>(step.summary());
    summary
        .keySet()
        .removeIf(
            key ->
                COUNTED.matcher(key).matches()
                    || (!purpose.keepsOffsets() && WriterOffsets.isMarker(key)));
    if (step.kind() == Step.Kind.SNAPSHOT) {
      summary.putIfAbsent(
          REPLAYED_FROM, String.valueOf(requireNonNull(step.to().snapshot()).snapshotId()));
    } else {
      summary.put(Step.UNDO_PROPERTY, "true");
    }
    SnapshotSummary.Builder counts = SnapshotSummary.builder();
    for (SnapshotEdit.Addition addition : edit.added()) {
      if (addition.file().file() instanceof DataFile data && addition.file().is(FileContent.DATA)) {
        counts.addedFile(addition.file().spec(), data);
      } else {
        counts.addedFile(addition.file().spec(), (DeleteFile) addition.file().file());
      }
    }
    edit.removed().forEach(found -> counts.deletedFile(found.file().spec(), found.file().file()));
    summary.putAll(counts.build());
    addTotals(summary, parent);
    return summary;
  }

  /** Carries the parent's totals on, by the counts in a summary. */
  public static void addTotals(Map<String, String> summary, @Nullable Snapshot parent) {
    for (List<String> total : TOTALS) {
      Long before = parent == null ? Long.valueOf(0) : Totals.count(parent, total.get(0));
      if (before != null) {
        summary.put(
            total.get(0),
            String.valueOf(
                before
                    + Long.parseLong(summary.getOrDefault(total.get(1), "0"))
                    - Long.parseLong(summary.getOrDefault(total.get(2), "0"))));
      }
    }
  }

  /** The writer's operation. An undo that brings rows back is no append: readers have seen them. */
  static String operation(Step step, SnapshotEdit edit) {
    boolean onlyRemovesRows =
        edit.added().stream().noneMatch(addition -> addition.file().is(FileContent.DATA))
            && edit.removed().stream().allMatch(found -> found.file().is(FileContent.DATA));
    boolean isPlainAppend =
        !step.isUndo()
            && edit.removed().isEmpty()
            && edit.added().stream().allMatch(addition -> addition.file().is(FileContent.DATA));
    return step.operation()
        .orElse(
            isPlainAppend
                ? DataOperations.APPEND
                : onlyRemovesRows ? DataOperations.DELETE : DataOperations.OVERWRITE);
  }
}
