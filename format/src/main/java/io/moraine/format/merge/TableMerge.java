package io.moraine.format.merge;

import io.moraine.format.diff.ChangeMessage;
import io.moraine.format.storage.WarehouseException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.FileIO;

/** Combines two versions of one table. It rewrites no data file, and publishes nothing. */
public final class TableMerge {
  private final MergeInput input;
  private final FileIO io;
  private final Consumer<String> onWrite;
  private final long timeMillis;
  private final Steps ours;
  private final Steps theirs;
  private final Map<Rule, TableConflict> conflicts = new EnumMap<>(Rule.class);
  private final Map<UUID, TableConflict> skipped = new LinkedHashMap<>();
  private final List<String> warnings = new ArrayList<>();

  private TableMerge(MergeInput input, FileIO io, Consumer<String> onWrite, long nowMillis) {
    this.input = input;
    this.io = io;
    this.onWrite = onWrite;
    this.timeMillis = Arrival.timeOn(input.ours().head(), nowMillis);
    ours = Steps.of(input.ours().changes(), input.ours().head());
    theirs = Steps.of(input.theirs().changes(), input.theirs().head());
  }

  /**
   * Merges, writing manifests where snapshots must be replayed.
   *
   * @param onWrite is told of each file before it is written, so that it can be removed again
   */
  public static TableResult merge(
      MergeInput input, FileIO io, Consumer<String> onWrite, long nowMillis) {
    try {
      return new TableMerge(input, io, onWrite, nowMillis).run();
    } catch (Refusal refusal) {
      return new TableResult.Conflicted(List.of(refusal.conflict()));
    } catch (WarehouseException e) {
      return new TableResult.Conflicted(
          List.of(TableConflict.ofUnreadable(e).orElseThrow(() -> e)));
    }
  }

  /** Whether a side changed rows or the definition, and did more than compact and expire. */
  public static boolean hasRealChanges(MergeInput.Side side, List<TableMetadata> bases) {
    return Steps.of(side.changes(), side.head()).changesRows()
        || bases.isEmpty()
        || !bases.stream().allMatch(base -> MergedTable.isSameDefinition(base, side.head()));
  }

  /** Finds rows that the target added where the source declares to have replaced all rows. */
  public static Optional<TableConflict> checkReplaced(
      MergeInput.Side target, Expression filter, Schema filterSchema, FileIO io) {
    Steps steps = Steps.of(target.changes(), target.head());
    if (steps.replacedBy().isPresent()) {
      return Optional.of(
          new TableConflict(
              Rule.REPLACES,
              "The target replaced the whole table",
              steps.replacedBy().get(),
              null));
    }
    try {
      return IsolationRules.checkReplaced(
          new RowChanges(new TableFiles(io, target.head(), steps.list()), steps.list()),
          filter,
          filterSchema);
    } catch (Refusal refusal) {
      return Optional.of(refusal.conflict());
    }
  }

  private TableResult run() {
    if (ours.replacedBy().isPresent() || theirs.replacedBy().isPresent()) {
      return replaced();
    }
    if (!theirs.list().isEmpty()
        && Stream.of(input.ours(), input.theirs())
            .map(MergeInput.Side::head)
            .anyMatch(TableMerge::isEncrypted)) {
      throw new Refusal(Rule.UNSUPPORTED, "The snapshots of an encrypted table cannot be replayed");
    }
    MergedTable table = new MergedTable(input, new SchemaMerge(input, ours, theirs).merge());
    Reuse reuse = new Reuse(input, table);

    int replayed = 0;
    TableFiles files =
        new TableFiles(
            io,
            table.definitions(),
            Stream.of(ours, theirs, leftOut()).flatMap(steps -> steps.list().stream()).toList());
    if (!(mayReuse()
        && keepsWhatFilesNeed(files, table.definitions())
        && reuse.fastForward(theirs, io))) {
      checkRules(files, table.definitions());
      if (!conflicts.isEmpty()) {
        return new TableResult.Conflicted(List.copyOf(conflicts.values()));
      }
      replayed =
          new Replay(
                  input,
                  files,
                  table,
                  new SnapshotWriter(table.definitions(), io, onWrite, timeMillis),
                  skipped)
              .run(theirs.list());
    }
    long leftBehind = input.purpose() == MergeInput.Purpose.REVERT ? 0 : reuse.adoptSideSnapshots();
    if (leftBehind > 0) {
      warnings.add(
          "%s of the source, staged or on the table's own branches, cannot be taken"
              .formatted(ChangeMessage.count(leftBehind, "snapshot")));
    }
    skipped
        .values()
        .forEach(
            reason -> warnings.add("A compaction of the source is left out. " + reason.message()));
    table.mergeRefs();
    table.mergeStatistics();
    int snapshots = replayed;
    List<UUID> skippedIds = List.copyOf(skipped.keySet());
    return table
        .finish(timeMillis)
        .<TableResult>map(
            metadata -> new TableResult.Merged(metadata, snapshots, skippedIds, warnings))
        .orElseGet(() -> new TableResult.Unchanged(skippedIds, warnings));
  }

  /** A table that starts anew shares no files with its past, so nothing can be laid over it. */
  private TableResult replaced() {
    if (input.purpose() == MergeInput.Purpose.MERGE
        && theirs.replacedBy().isEmpty()
        && !hasRealChanges(input.theirs(), input.bases())) {
      return new TableResult.Unchanged(List.of(), List.of());
    }
    String message =
        theirs.replacedBy().isPresent()
            ? "The source replaced the whole table, and the target changed it"
            : "The target replaced the whole table, and the source changed it";
    throw new Refusal(
        new TableConflict(
            Rule.REPLACED,
            message,
            ours.replacedBy().orElse(null),
            theirs.replacedBy().orElse(null)));
  }

  /** Whether the source's current rows are the right result, and its summaries fit to keep. */
  private boolean mayReuse() {
    return ours.list().isEmpty()
        && switch (input.purpose()) {
          case MERGE -> true;
          case REVERT -> false;
          case REBASE, PICK ->
              leftOut().equals(Steps.NONE)
                  && startsAtOurs()
                  && (input.purpose().keepsOffsets()
                      || theirs.list().stream()
                          .flatMap(step -> step.summary().keySet().stream())
                          .noneMatch(WriterOffsets::isMarker));
        };
  }

  /** Reused files too can depend on a column that the target dropped. */
  private boolean keepsWhatFilesNeed(TableFiles files, TableMetadata merged) {
    if (!merged
        .schema()
        .idToName()
        .keySet()
        .containsAll(input.theirs().head().schema().idToName().keySet())) {
      theirs.list().forEach(step -> checkDeleteFiles(files.effectOf(step), merged));
    }
    return conflicts.isEmpty();
  }

  /**
   * Earlier commits that cancel out leave the rows alone, but their snapshots are not the pick's.
   */
  private boolean startsAtOurs() {
    return input.bases().stream()
        .allMatch(
            base -> Objects.equals(base.currentSnapshot(), input.ours().head().currentSnapshot()));
  }

  private Steps leftOut() {
    return Steps.of(input.leftOut(), input.theirs().head());
  }

  private void checkRules(TableFiles files, TableMetadata merged) {
    if (theirs.list().isEmpty() && MergedTable.isSameDefinition(merged, input.ours().head())) {
      return;
    }
    Steps leftOut = leftOut();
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
    checkFiles(
        files,
        List.of(
            FileRules.againstTarget(files, ours.list()),
            FileRules.againstLeftOut(files, leftOut.list())));
    Stream.of(ours, theirs)
        .flatMap(steps -> steps.list().stream())
        .filter(step -> !skipped.containsKey(step.change()))
        .forEach(step -> checkDeleteFiles(files.effectOf(step), merged));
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
      FilledPartitions.warning(ourRows, theirRows, files, input.bases().get(0))
          .ifPresent(warnings::add);
    }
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

  private void checkFiles(TableFiles files, List<FileRules> rules) {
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

  /** One side's new delete files must still make sense under the other's definitions. */
  private void checkDeleteFiles(Effect effect, TableMetadata merged) {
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

  private static boolean isEncrypted(TableMetadata table) {
    return !table.encryptionKeys().isEmpty()
        || table.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY);
  }
}
