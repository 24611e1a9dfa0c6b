package io.moraine.format.merge;

import io.moraine.format.merge.Touches.Touch;
import io.moraine.format.scan.RowReader;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;

/** Where one side added rows and where it removed some. Compactions do neither. */
final class RowChanges {
  /** Past this, a rewrite is not read to see whether it only deleted. */
  private static final long MAX_COMPARED_ROWS = 5_000_000;

  private static final long MAX_COMPARED_BYTES = 512L << 20;

  private final MergeFiles files;
  private final List<Effect> effects;
  private final Touches additions;
  private final Touches removals;
  private final Map<Step, Boolean> pureDeletes = new HashMap<>();

  RowChanges(MergeFiles files, List<Step> steps) {
    this.files = files;
    effects =
        steps.stream()
            .filter(step -> !step.isCompaction())
            .map(files::effectOf)
            .filter(effect -> effect.all().findAny().isPresent())
            .toList();
    additions = Touches.of(effects.stream(), effect -> effect.added(FileContent.DATA).stream());
    removals =
        Touches.of(
            effects.stream(),
            effect ->
                Stream.concat(
                    effect.removed(FileContent.DATA).stream(),
                    effect.added().stream().filter(file -> !file.is(FileContent.DATA))));
  }

  List<Effect> effects() {
    return effects;
  }

  /** Every added data file, also one that only carries old rows over. */
  Touches addedFiles() {
    return additions;
  }

  Touches removals() {
    return removals;
  }

  Stream<Touch> newRowsIn(Partition partition) {
    return additions.overlapping(partition).filter(touch -> !isPureDelete(touch.step()));
  }

  /** Files with added or undeleted rows that no later change of this side has removed again. */
  List<Touch> survivingFiles() {
    Map<String, Touch> surviving = new LinkedHashMap<>();
    for (Effect effect : effects) {
      effect.removed(FileContent.DATA).forEach(file -> surviving.remove(file.path()));
      Stream.concat(effect.added(FileContent.DATA).stream(), undeleted(effect))
          .forEach(file -> surviving.put(file.path(), new Touch(file, effect.step())));
    }
    return List.copyOf(surviving.values());
  }

  /**
   * Whether a step's new files hold only rows of those that it removed. In metadata a copy-on-write
   * delete looks like an update, so the rows themselves must prove it.
   */
  boolean isPureDelete(Step step) {
    return pureDeletes.computeIfAbsent(
        step,
        unknown -> {
          Effect effect = files.effectOf(step);
          List<ContentFile<?>> added = contents(effect.added(FileContent.DATA));
          List<ContentFile<?>> removed = contents(effect.removed(FileContent.DATA));
          boolean isWorthReading =
              !step.isDynamicOverwrite()
                  && rows(added) < rows(removed)
                  && rows(removed) <= MAX_COMPARED_ROWS
                  && removed.stream().mapToLong(ContentFile::fileSizeInBytes).sum()
                      <= MAX_COMPARED_BYTES
                  && Stream.concat(added.stream(), removed.stream()).allMatch(RowReader::canRead);
          Schema columns = step.to().schema();
          return isWorthReading
              && files
                  .hashes(effect.removed(FileContent.DATA), columns)
                  .containsAll(files.hashes(effect.added(FileContent.DATA), columns));
        });
  }

  private Stream<TrackedFile> undeleted(Effect effect) {
    if (!effect.step().isUndo()) {
      return Stream.empty();
    }
    LiveFiles after = files.at(effect.step().to());
    return effect.removed(FileContent.POSITION_DELETES).stream()
        .flatMap(
            deletes ->
                files.referencedBy(deletes).stream()
                    .flatMap(path -> after.findData(path, deletes.partition()).stream()));
  }

  private static List<ContentFile<?>> contents(List<TrackedFile> tracked) {
    return tracked.stream().<ContentFile<?>>map(TrackedFile::file).toList();
  }

  private static long rows(List<ContentFile<?>> files) {
    return files.stream().mapToLong(ContentFile::recordCount).sum();
  }
}
