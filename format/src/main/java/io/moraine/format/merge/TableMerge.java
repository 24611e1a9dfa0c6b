package io.moraine.format.merge;

import io.moraine.format.metadata.Encryption;
import io.moraine.format.storage.WarehouseException;
import io.moraine.format.text.Phrases;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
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
      var files = new MergeFiles(io, target.head(), steps.list());
      return IsolationRules.checkReplaced(
          files, new RowChanges(files, steps.list()), filter, filterSchema);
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
            .anyMatch(Encryption::isOn)) {
      throw new Refusal(Rule.UNSUPPORTED, "The snapshots of an encrypted table cannot be replayed");
    }
    MergedTable table = new MergedTable(input, new SchemaMerge(input, ours, theirs).merge());
    Reuse reuse = new Reuse(input, table);

    Steps leftOut = Steps.of(input.leftOut(), input.theirs().head());
    MergeFiles files =
        new MergeFiles(
            io,
            table.definitions(),
            Stream.of(ours, theirs, leftOut).flatMap(steps -> steps.list().stream()).toList());
    Rulebook rules = new Rulebook(input, files, table.definitions(), ours, theirs, leftOut);

    int replayed = 0;
    if (!(mayReuse(leftOut) && rules.allowsReuse() && reuse.fastForward(theirs, io))) {
      List<TableConflict> conflicts = rules.check(skipped, warnings::add);
      if (!conflicts.isEmpty()) {
        return new TableResult.Conflicted(conflicts);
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
              .formatted(Phrases.count(leftBehind, "snapshot")));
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
  private boolean mayReuse(Steps leftOut) {
    return ours.list().isEmpty()
        && switch (input.purpose()) {
          case MERGE -> true;
          case REVERT -> false;
          case REBASE, PICK ->
              leftOut.equals(Steps.NONE)
                  && startsAtOurs()
                  && (input.purpose().keepsOffsets()
                      || theirs.list().stream()
                          .flatMap(step -> step.summary().keySet().stream())
                          .noneMatch(WriterOffsets::isMarker));
        };
  }

  /**
   * Earlier commits that cancel out leave the rows alone, but their snapshots are not the pick's.
   */
  private boolean startsAtOurs() {
    return input.bases().stream()
        .allMatch(
            base -> Objects.equals(base.currentSnapshot(), input.ours().head().currentSnapshot()));
  }
}
