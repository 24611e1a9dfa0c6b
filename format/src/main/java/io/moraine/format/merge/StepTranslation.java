package io.moraine.format.merge;

import static java.util.Objects.requireNonNull;

import io.moraine.format.diff.FileId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * Works out what one of the source's steps means on the target as it now stands. It checks against
 * the live files, so it also catches what the rules between steps cannot see.
 */
final class StepTranslation {
  private final MergeFiles files;
  private final LiveFiles target;
  private final MergeInput input;
  private final int formatVersion;
  private final Effect effect;
  private final Step step;
  private final Map<FileId, SnapshotEdit.Addition> added = new LinkedHashMap<>();
  private final Map<FileId, LiveFiles.Found> removed = new LinkedHashMap<>();
  private final Set<String> newlyDeletedFrom = new HashSet<>();
  private final Map<SnapshotAt, LiveFiles> sourceStates = new HashMap<>();

  StepTranslation(
      MergeFiles files, LiveFiles target, MergeInput input, int formatVersion, Step step) {
    this.files = files;
    this.target = target;
    this.input = input;
    this.formatVersion = formatVersion;
    this.effect = files.effectOf(step);
    this.step = step;
  }

  /** Throws a {@link Refusal} if the step cannot be done faithfully. */
  SnapshotEdit translate() {
    if (step.isUndo() && effect.all().anyMatch(file -> file.is(FileContent.EQUALITY_DELETES))) {
      throw refusal(Rule.EQUALITY, "A change with equality deletes cannot be undone in part");
    }
    effect.removed(FileContent.DATA).forEach(this::removeData);
    effect.added(FileContent.DATA).forEach(step.isUndo() ? this::restoreData : this::addData);
    effect.added(FileContent.EQUALITY_DELETES).forEach(this::addEqualityDeletes);
    effect.added(FileContent.POSITION_DELETES).forEach(this::addPositionDeletes);
    effect.removed().stream()
        .filter(file -> !file.is(FileContent.DATA))
        .forEach(this::removeDeletes);
    added.values().forEach(addition -> checkOneDeletionVector(addition.file()));
    return new SnapshotEdit(List.copyOf(added.values()), List.copyOf(removed.values()));
  }

  private void removeData(TrackedFile file) {
    LiveFiles.Found found = target.find(file).orElseThrow(() -> notLive(file.path()));
    checkRowIds(file, found.file());
    removed.put(file.id(), found);
  }

  /** The file gets the new snapshot's number, so no equality delete that exists now reaches it. */
  private void addData(TrackedFile file) {
    if (hasOlderNumber(file)
        && source(step.to()).equalityDeleteOf(file, file.sequenceNumber()).isPresent()) {
      throw refusal(
          Rule.EQUALITY,
          "Equality deletes that came while %s was written still apply to it, and would not after a replay"
              .formatted(file.path()));
    }
    if (input.purpose() != MergeInput.Purpose.MERGE) {
      checkAbsent(file);
    }
    add(file, null, null);
  }

  /** An earlier file comes back old enough for its position deletes, which come back with it. */
  private void restoreData(TrackedFile file) {
    checkAbsent(file);
    long number =
        target.positionDeletesOf(file.path(), file.partition()).stream()
            .mapToLong(TrackedFile::sequenceNumber)
            .reduce(file.sequenceNumber(), Math::min);
    LiveFiles earlier = source(step.to());
    if (earlier.equalityDeleteOf(file, file.sequenceNumber()).isPresent()
        || target.equalityDeleteOf(file, number).isPresent()) {
      throw refusal(
          Rule.EQUALITY,
          "The file %s cannot be put back, as equality deletes could match its rows"
              .formatted(file.path()));
    }
    // Row ids from another branch's snapshot may be other rows' here.
    boolean isOwnPast =
        Stream.ofNullable(step.to().snapshot())
            .anyMatch(snapshot -> input.ours().head().snapshot(snapshot.snapshotId()) != null);
    if (formatVersion >= 3
        && !isOwnPast
        && !undoesWhatTargetHad()
        && files.rows().mayHaveColumn(file.file(), MetadataColumns.ROW_ID.fieldId())) {
      throw refusal(
          Rule.ROW_LINEAGE,
          "The file %s would come back with v3 row ids that may belong to other rows on the target"
              .formatted(file.path()));
    }
    add(file, number, isOwnPast ? file.file().firstRowId() : null);
    earlier.positionDeletesOf(file.path(), file.partition()).stream()
        .filter(deletes -> target.find(deletes).isEmpty())
        .forEach(this::addDeletes);
  }

  /**
   * A revert of a change that the target absorbed brings back files whose row ids were checked when
   * they arrived. Not so when that change put another branch's snapshots in place of the target's.
   */
  private boolean undoesWhatTargetHad() {
    Snapshot earlier = step.to().snapshot();
    return step.kind() == Step.Kind.INVERSE
        && earlier != null
        && step.from().home().snapshot(earlier.snapshotId()) != null;
  }

  private void addEqualityDeletes(TrackedFile deletes) {
    if (hasOlderNumber(deletes)) {
      throw refusal(
          Rule.EQUALITY,
          "The equality deletes in %s were rewritten with an older sequence number"
              .formatted(deletes.path()));
    }
    add(deletes, null, null);
  }

  private void addPositionDeletes(TrackedFile deletes) {
    for (String path : files.referencedBy(deletes)) {
      Optional<TrackedFile> onTarget = target.findData(path, deletes.partition());
      if (!added.containsKey(FileId.ofData(path)) && (onTarget.isEmpty() || formatVersion >= 3)) {
        source(step.from())
            .findData(path, deletes.partition())
            .ifPresent(
                onSource -> checkRowIds(onSource, onTarget.orElseThrow(() -> notLive(path))));
      }
    }
    if (!step.isUndo() || target.find(deletes).isEmpty()) {
      addDeletes(deletes);
    }
    newlyDeletedFrom.addAll(files.referencedBy(deletes));
  }

  private void addDeletes(TrackedFile deletes) {
    if (!deletes.isDeletionVector() && input.ours().head().formatVersion() >= 3) {
      throw refusal(
          Rule.FORMAT_VERSION,
          "The target is in format v3, which takes no new position delete file such as "
              + deletes.path());
    }
    add(deletes, null, null);
  }

  /**
   * A writer drops delete files that nothing on its branch needs. The target may still need them,
   * after a skipped compaction above all, and then they stay.
   */
  private void removeDeletes(TrackedFile deletes) {
    Optional<LiveFiles.Found> found = target.find(deletes);
    if (found.isEmpty()) {
      if (step.isUndo() && isNeeded(deletes, target)) {
        throw refusal(
            Rule.ROWS, "The deletes in %s have since been rewritten".formatted(deletes.path()));
      }
    } else if (step.isUndo() || !isNeeded(found.get().file(), target)) {
      removed.put(deletes.id(), found.get());
    } else if (!step.isCompaction() && isNeeded(deletes, source(step.to()))) {
      throw refusal(
          Rule.UNSUPPORTED,
          "The source dropped %s, and so brought deleted rows back".formatted(deletes.path()));
    }
  }

  private boolean isNeeded(TrackedFile deletes, LiveFiles state) {
    if (deletes.is(FileContent.EQUALITY_DELETES)) {
      return state
          .dataBefore(deletes.sequenceNumber(), deletes.partition())
          .anyMatch(
              data -> !removed.containsKey(data.id()) && files.bounds().couldDelete(deletes, data));
    }
    return files.referencedBy(deletes).stream()
        .anyMatch(
            path ->
                (step.isUndo() || !newlyDeletedFrom.contains(path))
                    && !removed.containsKey(FileId.ofData(path))
                    && state.findData(path, deletes.partition()).isPresent());
  }

  private void checkOneDeletionVector(TrackedFile file) {
    if (!file.isDeletionVector()) {
      return;
    }
    for (String path : files.referencedBy(file)) {
      if (target.positionDeletesOf(path, file.partition()).stream()
          .anyMatch(other -> other.isDeletionVector() && !removed.containsKey(other.id()))) {
        throw refusal(Rule.ROWS, "The file %s would have two deletion vectors".formatted(path));
      }
    }
  }

  /** A v3 rewrite copies its rows' ids into the new files, where no replay can renumber them. */
  private void checkRowIds(TrackedFile onSource, TrackedFile onTarget) {
    Map<Integer, Long> nulls = onSource.file().nullValueCounts();
    boolean inheritsIds =
        nulls == null || nulls.getOrDefault(MetadataColumns.ROW_ID.fieldId(), 1L) > 0;
    Long sourceId = onSource.file().firstRowId();
    if (sourceId != null
        && inheritsIds
        && !sourceId.equals(onTarget.file().firstRowId())
        && !step.isUndo()
        && !step.isDynamicOverwrite()
        && !effect.added(FileContent.DATA).isEmpty()) {
      throw refusal(
          Rule.ROW_LINEAGE,
          "The source rewrote rows of %s with their v3 row ids, and on the target those ids belong to other rows"
              .formatted(onSource.path()));
    }
  }

  private void checkAbsent(TrackedFile file) {
    if (target.find(file).isPresent()) {
      throw refusal(Rule.FILE, "The file %s is in the table already".formatted(file.path()));
    }
  }

  private void add(TrackedFile file, @Nullable Long sequenceNumber, @Nullable Long firstRowId) {
    added.put(
        file.id(), new SnapshotEdit.Addition(file, step.to().home(), sequenceNumber, firstRowId));
  }

  private boolean hasOlderNumber(TrackedFile file) {
    return file.sequenceNumber() < requireNonNull(step.to().snapshot()).sequenceNumber();
  }

  private LiveFiles source(SnapshotAt state) {
    return sourceStates.computeIfAbsent(state, files::at);
  }

  private Refusal notLive(String path) {
    return refusal(
        Rule.FILE,
        "The source changed rows of the file %s, which the target does not have".formatted(path));
  }

  private Refusal refusal(Rule rule, String message) {
    return new Refusal(new TableConflict(rule, message, null, step.change()));
  }
}
