package io.moraine.format.merge;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.TableMetadata;

/**
 * Does the source's steps again on the target, one snapshot each. Squashed into one, an insert and
 * a later upsert of the same key would share a sequence number and both stay.
 */
final class Replay {
  private final MergeInput input;
  private final MergeFiles files;
  private final MergedTable table;
  private final SnapshotWriter writer;
  private final Map<UUID, TableConflict> skipped;
  private final List<Effect> skippedEffects = new ArrayList<>();
  private int written;

  /** {@code skipped} holds the compactions to leave out with the reason, and gains more. */
  Replay(
      MergeInput input,
      MergeFiles files,
      MergedTable table,
      SnapshotWriter writer,
      Map<UUID, TableConflict> skipped) {
    this.input = input;
    this.files = files;
    this.table = table;
    this.writer = writer;
    this.skipped = skipped;
  }

  /** Returns the number of snapshots written. */
  int run(List<Step> steps) {
    for (Step step : steps) {
      Effect effect = files.effectOf(step);
      if (!skipped.containsKey(step.change())) {
        replay(effect);
      }
      if (skipped.containsKey(step.change())) {
        skippedEffects.add(effect);
      }
    }
    return written;
  }

  private void replay(Effect effect) {
    Step step = effect.step();
    TableMetadata merged = table.definitions();
    LiveFiles live = files.at(new SnapshotAt(merged, writer.current()));
    SnapshotEdit edit;
    try {
      checkIndependentOfSkipped(effect);
      edit = new StepTranslation(files, live, input, merged.formatVersion(), step).translate();
      writer.check(edit);
    } catch (Refusal refusal) {
      // Later merges could not tell that the two branches keep these rows under different specs.
      if (files.stepsOf(step.change()).size() > 1
          || !step.isCompaction()
          || effect.repartitions()) {
        throw refusal;
      }
      skipped.put(step.change(), refusal.conflict());
      return;
    }
    boolean carriesOffsets =
        input.purpose().keepsOffsets()
            && step.summary().keySet().stream().anyMatch(WriterOffsets::isMarker);
    if (!edit.isEmpty() || carriesOffsets) {
      table.append(
          writer.write(
              live,
              edit,
              SnapshotSummaries.operation(step, edit),
              SnapshotSummaries.of(step, edit, writer.current(), input.purpose())));
      written++;
    }
  }

  /** A compaction can be left out only if nothing later depends on what it wrote. */
  private void checkIndependentOfSkipped(Effect effect) {
    if (skippedEffects.isEmpty()) {
      return;
    }
    Set<String> used =
        Stream.concat(
                effect.removed(FileContent.DATA).stream().map(TrackedFile::path),
                effect.rowDeletes().stream()
                    .flatMap(deletes -> files.referencedBy(deletes).stream()))
            .collect(Collectors.toSet());
    for (Effect compaction : skippedEffects) {
      for (TrackedFile output : compaction.added(FileContent.DATA)) {
        boolean isReached =
            compaction.repartitions()
                && effect.added(FileContent.EQUALITY_DELETES).stream()
                    .anyMatch(
                        deletes ->
                            files
                                .bounds()
                                .mayShareValues(
                                    deletes, output, deletes.file().equalityFieldIds()));
        if (used.contains(output.path()) || isReached) {
          throw new Refusal(requireNonNull(skipped.get(compaction.step().change())));
        }
      }
    }
  }
}
