package io.moraine.format.merge;

import static java.util.Objects.requireNonNull;

import io.moraine.format.diff.FileId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.jspecify.annotations.Nullable;

/** The conflicts that hold at every isolation level: one of the source's steps against the rest. */
final class FileRules {
  private final MergeFiles files;
  private final List<Effect> others;
  private final String otherSide;
  private final boolean areLeftOut;
  private final Map<FileId, Step> added = new HashMap<>();
  private final Map<String, Step> removed = new HashMap<>();
  private final Map<String, List<Effect>> deletedFrom = new HashMap<>();
  private final Touches equalityDeletes;
  private final Touches overwritten;
  private final Touches touched;
  private @Nullable Touches touchedData;

  private FileRules(MergeFiles files, List<Step> steps, String otherSide, boolean areLeftOut) {
    this.files = files;
    this.others = steps.stream().map(files::effectOf).toList();
    this.otherSide = otherSide;
    this.areLeftOut = areLeftOut;
    for (Effect effect : others) {
      effect.added().forEach(file -> added.put(file.id(), effect.step()));
      effect.removed(FileContent.DATA).forEach(file -> removed.put(file.path(), effect.step()));
      deletedFrom(effect)
          .forEach(
              path -> deletedFrom.computeIfAbsent(path, first -> new ArrayList<>()).add(effect));
    }
    equalityDeletes = Touches.of(others.stream(), Effect::equalityDeletes);
    overwritten =
        Touches.of(
            others.stream().filter(effect -> effect.step().isDynamicOverwrite()), Effect::all);
    touched = Touches.of(others.stream(), FileRules::rowFiles);
  }

  static FileRules againstTarget(MergeFiles files, List<Step> steps) {
    return new FileRules(files, steps, "the target", false);
  }

  static FileRules againstLeftOut(MergeFiles files, List<Step> steps) {
    return new FileRules(files, steps, "an earlier commit that the target lacks", true);
  }

  List<TableConflict> check(Step step) {
    Effect effect = files.effectOf(step);
    return Stream.of(sameFile(effect), sameRows(effect), equality(effect), dynamicOverwrite(effect))
        .flatMap(conflicts -> conflicts.limit(1))
        .toList();
  }

  private Stream<TableConflict> sameFile(Effect effect) {
    Step step = effect.step();
    Stream<TableConflict> twice =
        effect.added().stream()
            .filter(file -> added.containsKey(file.id()) && !areLeftOut)
            .map(
                file ->
                    conflict(
                        Rule.FILE,
                        requireNonNull(added.get(file.id())),
                        step,
                        "Both sides added the file " + file.path()));
    Stream<TableConflict> gone =
        removedOrDeletedFrom(effect)
            .flatMap(
                path ->
                    Stream.ofNullable(removed.get(path))
                        .map(
                            other ->
                                conflict(
                                    Rule.FILE,
                                    other,
                                    step,
                                    "The source %s the file %s, which %s %s"
                                        .formatted(
                                            verb(effect, path),
                                            path,
                                            otherSide,
                                            verb(files.effectOf(other), path)))));
    Stream<TableConflict> changed =
        effect.removed(FileContent.DATA).stream()
            .flatMap(
                file ->
                    rivals(file.path(), step)
                        .map(
                            other ->
                                conflict(
                                    Rule.FILE,
                                    other.step(),
                                    step,
                                    "The source %s the file %s, which %s deleted rows from"
                                        .formatted(
                                            verb(effect, file.path()), file.path(), otherSide))));
    Stream<TableConflict> lacking =
        removedOrDeletedFrom(effect)
            .filter(path -> areLeftOut)
            .flatMap(
                path ->
                    Stream.ofNullable(added.get(FileId.ofData(path)))
                        .map(
                            other ->
                                conflict(
                                    Rule.FILE,
                                    other,
                                    step,
                                    "The source %s the file %s, which comes from %s"
                                        .formatted(verb(effect, path), path, otherSide))));
    return Stream.of(twice, gone, changed, lacking).flatMap(conflicts -> conflicts);
  }

  private Stream<TableConflict> sameRows(Effect effect) {
    // A rewritten delete file repeats the positions of the one that it replaces.
    boolean mayShare = onlyDeletesByPosition(effect) && (!areLeftOut || effect.removed().isEmpty());
    return deletedFrom(effect)
        .flatMap(
            path ->
                rivals(path, effect.step())
                    .filter(other -> !(mayShare && onlyDeletesByPosition(other)))
                    .map(
                        other ->
                            conflict(
                                Rule.ROWS,
                                other.step(),
                                effect.step(),
                                "The source and %s both deleted or updated rows of the file %s"
                                    .formatted(otherSide, path))));
  }

  /** Rewriting delete files deletes nothing new, but an undo could no longer take them back. */
  private Stream<Effect> rivals(String path, Step step) {
    return deletedFrom.getOrDefault(path, List.of()).stream()
        .filter(other -> !other.step().isCompaction() || step.isUndo() || step.isCompaction());
  }

  /** Two such changes commute: readers apply all of a file's v2 position deletes. */
  private boolean onlyDeletesByPosition(Effect effect) {
    return files.stepsOf(effect.step().change()).stream()
        .map(files::effectOf)
        .allMatch(
            part ->
                !part.step().isUndo()
                    && part.all()
                        .allMatch(
                            file ->
                                file.is(FileContent.POSITION_DELETES) && !file.isDeletionVector()));
  }

  private Stream<TableConflict> equality(Effect effect) {
    Stream<TableConflict> ofSource =
        effect
            .equalityDeletes()
            .flatMap(
                deletes ->
                    touchedData()
                        .overlapping(deletes.partition())
                        .filter(other -> files.bounds().couldDelete(deletes, other.file()))
                        .map(
                            other ->
                                conflict(
                                    Rule.EQUALITY,
                                    other.step(),
                                    effect.step(),
                                    "An equality delete of the source could match rows of %s, which %s changed"
                                        .formatted(other.file().path(), otherSide))));
    Stream<TableConflict> ofOthers =
        (equalityDeletes.isEmpty() ? Stream.<TrackedFile>empty() : dataFiles(effect))
            .flatMap(
                data ->
                    equalityDeletes
                        .overlapping(data.partition())
                        .filter(other -> files.bounds().couldDelete(other.file(), data))
                        .map(
                            other ->
                                conflict(
                                    Rule.EQUALITY,
                                    other.step(),
                                    effect.step(),
                                    "An equality delete of %s could match rows of %s, which the source changed"
                                        .formatted(otherSide, data.path()))));
    return Stream.concat(ofSource, ofOthers);
  }

  private Stream<TableConflict> dynamicOverwrite(Effect effect) {
    Step step = effect.step();
    Stream<TableConflict> bySource =
        (step.isDynamicOverwrite() ? rowFiles(effect) : Stream.<TrackedFile>empty())
            .flatMap(
                file ->
                    touched
                        .overlapping(file.partition())
                        .map(
                            other ->
                                conflict(
                                    Rule.DYNAMIC_OVERWRITE,
                                    other.step(),
                                    step,
                                    "The source overwrote %s, which %s changed"
                                        .formatted(file.place(), otherSide))));
    Stream<TableConflict> byOthers =
        rowFiles(effect)
            .flatMap(
                file ->
                    overwritten
                        .overlapping(file.partition())
                        .filter(other -> other.file().is(FileContent.DATA))
                        .map(
                            other ->
                                conflict(
                                    Rule.DYNAMIC_OVERWRITE,
                                    other.step(),
                                    step,
                                    "The source changed %s, which %s overwrote"
                                        .formatted(other.file().place(), otherSide))));
    return Stream.concat(bySource, byOthers);
  }

  /** Without the delete files that writers drop in passing once nothing needs them. */
  private static Stream<TrackedFile> rowFiles(Effect effect) {
    return Stream.concat(
        effect.added().stream(),
        (effect.step().isUndo() ? effect.removed() : effect.removed(FileContent.DATA)).stream());
  }

  private Touches touchedData() {
    if (touchedData == null) {
      touchedData = Touches.of(others.stream(), this::dataFiles);
    }
    return touchedData;
  }

  /** The data files that a step added, removed or deleted rows from. */
  private Stream<TrackedFile> dataFiles(Effect effect) {
    List<TrackedFile> data =
        effect
            .all()
            .filter(file -> file.is(FileContent.DATA))
            .collect(Collectors.toCollection(ArrayList::new));
    if (!effect.rowDeletes().isEmpty()) {
      LiveFiles before = files.at(effect.step().from());
      effect
          .rowDeletes()
          .forEach(
              deletes ->
                  files
                      .referencedBy(deletes)
                      .forEach(
                          path -> before.findData(path, deletes.partition()).ifPresent(data::add)));
    }
    return data.stream();
  }

  private Stream<String> removedOrDeletedFrom(Effect effect) {
    return Stream.concat(
        effect.removed(FileContent.DATA).stream().map(TrackedFile::path), deletedFrom(effect));
  }

  private Stream<String> deletedFrom(Effect effect) {
    return effect.rowDeletes().stream()
        .flatMap(deletes -> files.referencedBy(deletes).stream())
        .distinct();
  }

  private static String verb(Effect effect, String path) {
    if (effect.removed().stream().noneMatch(file -> file.path().equals(path))) {
      return "deleted rows from";
    }
    return effect.step().isCompaction()
        ? "compacted"
        : effect.added(FileContent.DATA).isEmpty() ? "removed" : "rewrote";
  }

  private static TableConflict conflict(Rule rule, Step other, Step step, String message) {
    return new TableConflict(rule, message, other.change(), step.change());
  }
}
