package io.moraine.core.merge;

import io.moraine.core.access.Access;
import io.moraine.core.access.Privilege;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Lake;
import io.moraine.core.error.CatalogException;
import io.moraine.core.revision.Sight;
import io.moraine.format.merge.MergeInput;
import io.moraine.format.merge.MergeInput.Purpose;
import io.moraine.format.merge.Rule;
import io.moraine.format.merge.TableConflict;
import io.moraine.format.merge.TableMerge;
import io.moraine.format.rows.RowFilter;
import io.moraine.format.storage.WarehouseException;
import io.moraine.versionstore.graph.History;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** Checks what the caller says of the source because metadata cannot: what it overwrote or read. */
final class Declarations {
  private final History history;
  private final Lake source;
  private final Access access;
  private final Workbench.Attempt attempt;
  private final Versions versions;

  Declarations(History history, Sight source, Workbench.Attempt attempt) {
    this.history = history;
    this.source = source.lake();
    this.access = source.access();
    this.attempt = attempt;
    this.versions = attempt.versions();
  }

  /** A table for which a side was chosen is settled, whatever was declared as replaced. */
  void check(MergeOptions options, Set<UUID> resolved) {
    for (MergeOptions.Replaced replaced : options.replaces()) {
      Entry theirs = source.requireTableOrView(replaced.table());
      if (theirs.kind() != EntryKind.TABLE) {
        throw CatalogException.invalid(
            "%s is a view, and has no rows to replace".formatted(theirs.name()));
      }
      Expression filter =
          replaced.filter() == null
              ? Expressions.alwaysTrue()
              : RowFilter.parse(replaced.filter(), versions.table(theirs).schema());
      attempt
          .draft()
          .liveById(theirs.id())
          .filter(ours -> !resolved.contains(ours.id()))
          .ifPresent(ours -> reading(ours, () -> checkReplaced(ours, theirs, filter)));
    }
    options.requireUnchanged().stream()
        .map(source::requireTableOrView)
        .distinct()
        .forEach(
            theirs ->
                attempt
                    .draft()
                    .byId(theirs.id())
                    .ifPresent(ours -> reading(ours, () -> checkUnchanged(ours, theirs))));
  }

  private void reading(Entry ours, Runnable check) {
    // On the target it may have moved out of sight, where a filter could probe for its values.
    access.require(Privilege.READ, attempt.draft().branch().name().value(), ours.name().parent());
    try {
      check.run();
    } catch (WarehouseException e) {
      report(ours, TableConflict.ofUnreadable(e).orElseThrow(() -> e));
    } catch (ExpiredVersion e) {
      report(ours, ExpiredVersion.CONFLICT);
    }
  }

  private void checkReplaced(Entry ours, Entry theirs, Expression filter) {
    Unshared unshared = Unshared.between(ours.change(), theirs.change(), history);
    if (isOpaque(unshared)) {
      report(
          ours,
          new TableConflict(
              Rule.REPLACES,
              "The target put another version of the table in its place",
              latest(unshared),
              null));
    } else {
      versions
          .checkReplaced(side(ours, unshared), filter, versions.table(theirs).schema())
          .ifPresent(
              conflict ->
                  report(
                      ours,
                      new TableConflict(
                          conflict.rule(), conflict.message(), conflict.ours(), theirs.change())));
    }
  }

  private void checkUnchanged(Entry ours, Entry theirs) {
    Unshared unshared = Unshared.between(ours.change(), theirs.change(), history);
    if (unshared.onlyTheirsChanged()) {
      return;
    }
    boolean hasMoved =
        ours.kind() != EntryKind.TABLE
            || !ours.isLive()
            || isOpaque(unshared)
            || TableMerge.hasRealChanges(
                side(ours, unshared),
                unshared.bases().stream().map(Versions::after).map(versions::table).toList());
    if (hasMoved) {
      report(
          ours,
          new TableConflict(
              Rule.REQUIRE_UNCHANGED,
              "The source read it, and it has since changed on the target",
              latest(unshared),
              null));
    }
  }

  private boolean isOpaque(Unshared unshared) {
    return !unshared.onlyTheirsChanged()
        && (unshared.entangled().isPresent() || unshared.ours().stream().anyMatch(versions::isGap));
  }

  private MergeInput.Side side(Entry ours, Unshared unshared) {
    return new MergeInput.Side(versions.table(ours), versions.tableChanges(unshared.ours()));
  }

  private static UUID latest(Unshared unshared) {
    return unshared.ours().get(unshared.ours().size() - 1).id();
  }

  private void report(Entry entry, TableConflict conflict) {
    attempt.plan().add(entry, entry.name(), conflict, Purpose.MERGE);
  }
}
