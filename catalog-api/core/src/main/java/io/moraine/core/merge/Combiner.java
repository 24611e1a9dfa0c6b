package io.moraine.core.merge;

import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.merge.MergeStep.Action;
import io.moraine.core.merge.MergeStep.Next;
import io.moraine.core.write.Provenance;
import io.moraine.format.merge.Isolation;
import io.moraine.format.merge.MergeBases;
import io.moraine.format.merge.MergeInput;
import io.moraine.format.merge.MergeInput.Purpose;
import io.moraine.format.merge.Rule;
import io.moraine.format.merge.TableChange;
import io.moraine.format.merge.TableConflict;
import io.moraine.format.merge.TableMerge;
import io.moraine.format.merge.TableResult;
import io.moraine.format.merge.ThreeWay;
import io.moraine.format.storage.WarehouseException;
import io.moraine.format.text.Phrases;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.ChangeRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Makes one entry of two versions, and puts the step or the conflicts into the plan. */
final class Combiner {
  private static final String TAKEN_WHOLE =
      "The source's table is taken whole, so incremental readers must start anew. ";

  private final Combination pair;
  private final Entry ours;
  private final Entry theirs;
  private final Versions versions;
  private final MergePlan plan;
  private final Isolation isolation;
  private final @Nullable MergeSide chosen;

  /** {@code chosen} is the side that the caller asked for, where that would discard nothing. */
  Combiner(
      Combination pair,
      Versions versions,
      MergePlan plan,
      Isolation isolation,
      @Nullable MergeSide chosen) {
    this.chosen = chosen;
    this.pair = pair;
    this.ours = pair.ours();
    this.theirs = pair.theirs();
    this.versions = versions;
    this.plan = plan;
    this.isolation = isolation;
  }

  void combine() {
    try {
      combineByKind();
    } catch (WarehouseException e) {
      conflict(Rule.UNREADABLE, TableConflict.ofUnreadable(e).orElseThrow(() -> e).message());
    } catch (ExpiredVersion e) {
      if (pair.purpose() == Purpose.MERGE && pair.isFastForward()) {
        plan.warn(
            theirs.name(), List.of(TAKEN_WHOLE + "Its changes since the fork are past retention"));
        take();
      } else {
        conflict(ExpiredVersion.CONFLICT.rule(), ExpiredVersion.CONFLICT.message());
      }
    }
  }

  private void combineByKind() {
    Unshared unshared = pair.unshared();
    if (!ours.isLive() || !theirs.isLive()) {
      combineDrop();
    } else if (ours.isSameStateAs(theirs) && pair.purpose() == Purpose.MERGE) {
      keep(ours.name());
    } else if (ours.kind() == EntryKind.NAMESPACE) {
      combineNamespace();
    } else if (unshared.entangled().isPresent()) {
      takeOr(
          Rule.RESOLVED,
          "An earlier merge with --ours or --theirs discarded changes that one side has built on");
    } else if (hasGap()) {
      takeOr(
          Rule.DROPPED,
          "It was dropped and brought back on one side, or registered separately on each");
    } else {
      ThreeWay.value(baseNames(), ours.name(), theirs.name())
          .ifPresentOrElse(
              ours.kind() == EntryKind.VIEW ? this::combineView : this::combineTable,
              () ->
                  conflict(
                      Rule.RENAMED,
                      "It is called %s on the target and %s on the source"
                          .formatted(ours.name(), theirs.name())));
    }
  }

  /** A revert takes its two versions from the commit, not from the change's predecessors. */
  private boolean hasGap() {
    List<ChangeRecord> applied = pair.purpose() == Purpose.REVERT ? List.of() : pair.incoming();
    return (pair.purpose() == Purpose.REVERT && !pair.bases().get(0).isLive())
        || Stream.of(pair.unshared().ours(), applied, pair.leftOut())
            .flatMap(List::stream)
            .anyMatch(versions::isGap);
  }

  /** If the target has nothing of its own, it is itself the state that the source went on from. */
  private List<Entry> bases() {
    return pair.purpose() == Purpose.MERGE && pair.isFastForward()
        ? List.of(ours)
        : pair.bases().stream().filter(Entry::isLive).toList();
  }

  /** Both sides went on from a picked change, so undoing it on one side is a change too. */
  private List<ChangeRecord> twins() {
    return pair.purpose() == Purpose.MERGE && !pair.isFastForward()
        ? pair.unshared().twins().stream().filter(twin -> !versions.isGap(twin)).toList()
        : List.of();
  }

  private List<Name> baseNames() {
    List<Name> names = bases().stream().map(Entry::name).toList();
    for (ChangeRecord twin : twins()) {
      Name after = Versions.after(twin).name();
      if (!versions.before(twin).orElseThrow().name().equals(after)) {
        names = List.of(after);
      }
    }
    return names;
  }

  private List<TableMetadata> baseTables() {
    List<TableMetadata> tables = bases().stream().map(versions::table).toList();
    for (TableChange twin : versions.tableChanges(twins())) {
      tables = MergeBases.advance(tables, twin);
    }
    return tables;
  }

  private void combineDrop() {
    if (!ours.isLive() && !theirs.isLive()) {
      keep(ours.name());
    } else if (ours.isLive()
        ? pair.unshared().onlyTheirsChanged() || isUpkeep(ours, pair.unshared().ours())
        : pair.isFastForward()) {
      take();
    } else if (theirs.isLive()
        && pair.purpose() == Purpose.MERGE
        && isUpkeep(theirs, pair.incoming())) {
      keep(ours.name());
    } else {
      conflict(
          Rule.DROPPED,
          ours.isLive()
              ? "It is dropped by the source, and was changed on the target"
              : "It was changed on the source, and is dropped on the target");
    }
  }

  /** Whether a side has only compacted and expired, which nobody would miss. */
  private boolean isUpkeep(Entry side, List<ChangeRecord> changes) {
    List<Entry> bases = pair.bases();
    if (pair.unshared().entangled().isPresent()
        || bases.isEmpty()
        || !bases.stream().allMatch(base -> base.isLive() && base.name().equals(side.name()))) {
      return false;
    }
    return changes.isEmpty()
        || (side.kind() == EntryKind.TABLE
            && changes.stream().noneMatch(versions::isGap)
            && !TableMerge.hasRealChanges(
                new MergeInput.Side(versions.table(side), versions.tableChanges(changes)),
                bases.stream().map(versions::table).toList()));
  }

  private void combineNamespace() {
    List<Map<String, String>> bases = bases().stream().map(Entry::properties).toList();
    ThreeWay.MergedMap<String, String> merged =
        ThreeWay.maps(
            bases.isEmpty() ? List.of(Map.of()) : bases, ours.properties(), theirs.properties());
    if (!merged.clashes().isEmpty()) {
      conflict(
          Rule.PROPERTY,
          "The two sides have different values for the property " + Phrases.list(merged.clashes()));
    } else if (merged.values().equals(ours.properties())) {
      keep(ours.name());
    } else {
      add(
          combinedAction(),
          ours.name(),
          Next.of(new Content.Properties(merged.values())),
          pair.provenance());
    }
  }

  private void combineView(Name name) {
    if (bases().stream().allMatch(base -> base.content().equals(ours.content()))
        && !ours.content().equals(theirs.content())) {
      add(combinedAction(), name, Next.of(theirs.content()), pair.provenance());
      return;
    }
    Optional<ViewMetadata> merged = versions.merge(bases(), ours, theirs);
    if (merged.isEmpty()) {
      takeOr(
          Rule.VIEW,
          "The two sides have different definitions of it, or different values for a property");
    } else if (merged.get().changes().isEmpty()) {
      keep(name);
    } else {
      add(combinedAction(), name, versions.writing(merged.get(), ours), pair.provenance());
    }
  }

  private void combineTable(Name name) {
    TableResult result = versions.merge(tableInput());
    if (result instanceof TableResult.Merged merged) {
      plan.warn(name, merged.warnings());
      Action action =
          merged.replayedSnapshots() > 0 && pair.purpose() != Purpose.REVERT
              ? Action.REPLAYED
              : combinedAction();
      add(action, name, versions.writing(merged::metadata), skipping(merged.skipped()));
    } else if (result instanceof TableResult.Unchanged unchanged) {
      plan.warn(name, unchanged.warnings());
      keep(name, skipping(unchanged.skipped()));
    } else if (result instanceof TableResult.Conflicted conflicted) {
      settle(name, conflicted.conflicts());
    }
  }

  private MergeInput tableInput() {
    List<TableChange> incoming =
        pair.purpose() == Purpose.REVERT
            ? List.of(
                new TableChange(
                    pair.incoming().get(0).id(),
                    versions.version(pair.bases().get(0)),
                    versions.version(theirs),
                    true))
            : versions.tableChanges(pair.incoming());
    return new MergeInput(
        pair.purpose(),
        new MergeInput.Side(versions.table(ours), versions.tableChanges(pair.unshared().ours())),
        new MergeInput.Side(versions.table(theirs), incoming),
        baseTables(),
        versions.tableChanges(pair.leftOut()),
        isolation);
  }

  /** What cannot be replayed can still be taken whole, if the target has nothing to lose by it. */
  private void settle(Name name, List<TableConflict> conflicts) {
    Rule rule = conflicts.get(0).rule();
    boolean isReplaced =
        rule == Rule.REPLACED
            && pair.leftOut().isEmpty()
            && (pair.isFastForward() || isUpkeep(ours, pair.unshared().ours()));
    // Taking the table would change the target's row ids, or publish files that are gone.
    boolean isUnreplayable =
        pair.purpose() == Purpose.MERGE
            && pair.isFastForward()
            && (rule != Rule.ROW_LINEAGE || chosen == MergeSide.THEIRS)
            && rule != Rule.UNREADABLE;
    if (!isReplaced && !isUnreplayable) {
      conflicts.forEach(conflict -> plan.add(ours, name, conflict, pair));
      return;
    }
    if (!isReplaced) {
      plan.warn(name, List.of(TAKEN_WHOLE + conflicts.get(0).message()));
    }
    take();
  }

  private void takeOr(Rule rule, String message) {
    if (pair.isFastForward()) {
      take();
    } else {
      conflict(rule, message);
    }
  }

  private void take() {
    Action action =
        !theirs.isLive() ? Action.DROPPED : ours.isLive() ? combinedAction() : Action.ADDED;
    add(
        action,
        theirs.isLive() ? theirs.name() : ours.name(),
        pair.purpose() == Purpose.REVERT
            ? versions.restoring(theirs, ours)
            : versions.whole(theirs, ours, theirs),
        pair.provenance());
  }

  private void keep(Name name) {
    keep(name, pair.provenance());
  }

  private void keep(Name name, Provenance provenance) {
    add(
        name.equals(ours.name()) ? Action.UNCHANGED : combinedAction(),
        name,
        Next.of(ours.content()),
        provenance);
  }

  private Action combinedAction() {
    return pair.purpose() == Purpose.REVERT
        ? Action.REVERTED
        : pair.isFastForward() ? Action.TAKEN : Action.COMBINED;
  }

  private Provenance skipping(List<UUID> compactions) {
    return pair.provenance()
        .omitting(new Change.Omitted(compactions, pair.provenance().omitted().repeats()));
  }

  private void add(Action action, Name name, Next next, Provenance provenance) {
    // A merge records what it has absorbed, even to no effect. A pick without effect is no pick.
    if (action != Action.UNCHANGED || pair.purpose() == Purpose.MERGE) {
      plan.add(new MergeStep(ours, theirs, action, name, next, provenance, List.of()));
    }
  }

  private void conflict(Rule rule, String message) {
    plan.add(
        ours, ours.isLive() ? ours.name() : theirs.name(), TableConflict.of(rule, message), pair);
  }
}
