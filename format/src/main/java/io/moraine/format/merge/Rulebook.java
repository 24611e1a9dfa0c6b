package io.moraine.format.merge;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.TableMetadata;

/** Holds the two sides' steps to every rule, and collects the conflicts: one for each rule. */
final class Rulebook {
  private final MergeInput input;
  private final MergeFiles files;
  private final TableMetadata merged;
  private final Steps ours;
  private final Steps theirs;
  private final Steps leftOut;
  private final Map<Rule, TableConflict> conflicts = new EnumMap<>(Rule.class);

  Rulebook(
      MergeInput input,
      MergeFiles files,
      TableMetadata merged,
      Steps ours,
      Steps theirs,
      Steps leftOut) {
    this.input = input;
    this.files = files;
    this.merged = merged;
    this.ours = ours;
    this.theirs = theirs;
    this.leftOut = leftOut;
  }

  /** Reused files too can depend on a column that the target dropped. */
  boolean allowsReuse() {
    if (!merged
        .schema()
        .idToName()
        .keySet()
        .containsAll(input.theirs().head().schema().idToName().keySet())) {
      theirs.list().forEach(step -> checkNewFiles(files.effectOf(step)));
    }
    return conflicts.isEmpty();
  }

  /**
   * The conflicts that forbid a replay, with any that {@link #allowsReuse} found.
   *
   * @param skipped gains the source's compactions that conflict, and are left out instead
   */
  List<TableConflict> check(Map<UUID, TableConflict> skipped, Consumer<String> warn) {
    if (theirs.list().isEmpty() && MergedTable.isSameDefinition(merged, input.ours().head())) {
      return List.copyOf(conflicts.values());
    }

    leftOut
        .replacedBy()
        .ifPresent(
            change ->
                report(
                    new TableConflict(
                        Rule.REPLACED,
                        "An earlier commit that the target lacks replaced the whole table",
                        change,
                        null)));
    checkRollback(
        ours,
        theirs,
        (rollback, other) ->
            new TableConflict(
                Rule.ROLLBACK,
                "The target rolled the table back, and the source changed its rows",
                rollback,
                other));
    checkRollback(
        theirs,
        ours,
        (rollback, other) ->
            new TableConflict(
                Rule.ROLLBACK,
                "The source rolled the table back, and the target changed its rows",
                other,
                rollback));
    checkFiles(skipped);
    Stream.of(ours, theirs)
        .flatMap(steps -> steps.list().stream())
        .filter(step -> !skipped.containsKey(step.change()))
        .forEach(step -> checkNewFiles(files.effectOf(step)));
    if (input.purpose().keepsOffsets()) {
      WriterOffsets.check(ours.list(), theirs.list()).ifPresent(this::report);
    }
    RowChanges ourRows = new RowChanges(files, ours.list());
    RowChanges theirRows = new RowChanges(files, theirs.list());

    // The rest may read data files, which a merge that has failed already need not wait for.
    if (conflicts.isEmpty()) {
      KeyRule keys = new KeyRule(files);
      keys.check(ourRows, theirRows)
          .or(() -> keys.checkLeftOut(leftOut.list(), theirRows))
          .ifPresent(this::report);
      DeclaredOverwrite.check(ourRows, theirRows).ifPresent(this::report);
      new IsolationRules(ourRows, theirRows).check(input.isolation()).ifPresent(this::report);
    }
    if (conflicts.isEmpty()
        && input.bases().size() == 1
        && input.purpose() != MergeInput.Purpose.REVERT) {
      FilledPartitions.warning(ourRows, theirRows, files, input.bases().get(0)).ifPresent(warn);
    }
    return List.copyOf(conflicts.values());
  }

  private void checkRollback(
      Steps side, Steps other, BiFunction<UUID, UUID, TableConflict> conflict) {
    side.list().stream()
        .filter(step -> step.kind() == Step.Kind.ROLLBACK)
        .findFirst()
        .ifPresent(
            rollback ->
                other.list().stream()
                    .filter(step -> !step.isCompaction())
                    .findFirst()
                    .ifPresent(step -> report(conflict.apply(rollback.change(), step.change()))));
  }

  private void checkFiles(Map<UUID, TableConflict> skipped) {
    List<FileRules> rules =
        List.of(
            FileRules.againstTarget(files, ours.list()),
            FileRules.againstLeftOut(files, leftOut.list()));
    for (Step step : theirs.list()) {
      List<TableConflict> found =
          rules.stream().flatMap(rule -> rule.check(step).stream()).toList();
      if (!found.isEmpty() && files.stepsOf(step.change()).stream().allMatch(Step::isCompaction)) {
        skipped.putIfAbsent(step.change(), found.get(0));
      } else {
        found.forEach(this::report);
      }
    }
  }

  /** One side's new files must still make sense under the other's definitions. */
  private void checkNewFiles(Effect effect) {
    boolean isOurs = ours.list().contains(effect.step());
    TableMetadata own = (isOurs ? input.ours() : input.theirs()).head();
    BiFunction<Rule, String, TableConflict> conflict =
        (rule, message) ->
            new TableConflict(
                rule,
                message,
                isOurs ? effect.step().change() : null,
                isOurs ? null : effect.step().change());
    if (merged.formatVersion() >= 3
        && own.formatVersion() < 3
        && !effect.added(FileContent.POSITION_DELETES).isEmpty()) {
      report(
          conflict.apply(
              Rule.FORMAT_VERSION,
              "One side upgraded to format v3, and the other wrote position delete files, which v3"
                  + " does not take"));
    }
    effect.added(FileContent.EQUALITY_DELETES).stream()
        .flatMap(deletes -> deletes.file().equalityFieldIds().stream())
        .filter(id -> merged.schema().findField(id) == null && own.schema().findField(id) != null)
        .forEach(
            id ->
                report(
                    conflict.apply(
                        Rule.SCHEMA,
                        "One side dropped the column %s, by which the other deleted rows"
                            .formatted(own.schema().findColumnName(id)))));
    effect.added().stream()
        .filter(
            file ->
                !LayoutMerge.hasSources(file.spec(), merged.schema())
                    && LayoutMerge.hasSources(file.spec(), own.schema()))
        .forEach(
            file ->
                report(
                    conflict.apply(
                        Rule.PARTITIONING,
                        "One side dropped a column by which the other partitioned "
                            + file.path())));
  }

  private void report(TableConflict conflict) {
    conflicts.putIfAbsent(conflict.rule(), conflict);
  }
}
