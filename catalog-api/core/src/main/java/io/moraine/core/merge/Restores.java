package io.moraine.core.merge;

import io.moraine.core.audit.Proposal;
import io.moraine.core.entry.Content;
import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Keys;
import io.moraine.core.entry.Lake;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.history.Divergence;
import io.moraine.core.merge.MergeStep.Action;
import io.moraine.core.revision.Revisions;
import io.moraine.core.revision.Sight;
import io.moraine.core.write.Draft;
import io.moraine.core.write.Provenance;
import io.moraine.core.write.WriteContext;
import io.moraine.format.merge.Arrival;
import io.moraine.format.text.Phrases;
import io.moraine.versionstore.commit.Precondition;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.History;
import io.moraine.versionstore.tree.Difference;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts tables back as they were at another revision, as a new commit. No history is lost. */
public final class Restores {
  private final History history;
  private final Revisions revisions;
  private final Workbench bench;

  public Restores(History history, Revisions revisions, Workbench bench) {
    this.history = history;
    this.revisions = revisions;
    this.bench = bench;
  }

  /**
   * Restores tables or views, each under the name given, which may be its name then or now. Another
   * table that holds the name is dropped, and missing namespaces come back.
   */
  public MergeOutcome restore(WriteContext context, MergeOptions options, List<Name> names) {
    if (names.isEmpty()) {
      throw CatalogException.invalid("Name the tables to restore, or restore all");
    }
    Sight source = Permit.look(revisions.sights(), context, options, names);
    Lake from = source.lake();
    List<Bytes> nameKeys = names.stream().map(name -> Keys.ofName(EntryKind.TABLE, name)).toList();
    return bench.run(
        context,
        options,
        source,
        options.proposing(Proposal.Kind.RESTORE, from.commit().id(), names),
        nameKeys,
        attempt -> {
          Draft draft = attempt.draft();
          Map<UUID, Entry> wanted = new LinkedHashMap<>();
          for (Name name : new LinkedHashSet<>(names)) {
            Entry earlier =
                from.occupant(EntryKind.TABLE, name)
                    .or(
                        () ->
                            draft
                                .occupant(EntryKind.TABLE, name)
                                .flatMap(now -> from.liveById(now.id())))
                    .orElseThrow(() -> notFound(name, options.source(), from));
            // The plan has it under the name given, which need not be the one that it had.
            source.require(earlier.kind(), earlier.name());
            if (wanted.put(
                    earlier.id(),
                    new Entry(
                        earlier.kind(), earlier.id(), name, earlier.change(), earlier.content()))
                != null) {
              throw CatalogException.invalid(
                  "%s is named twice, once by another name".formatted(name));
            }
          }
          for (Entry entry : List.copyOf(wanted.values())) {
            draft
                .occupant(entry.kind(), entry.name())
                .ifPresent(occupant -> wanted.putIfAbsent(occupant.id(), dropped(occupant)));
            for (Name above = entry.name().parent();
                !above.isTop() && draft.find(EntryKind.NAMESPACE, above).isEmpty();
                above = above.parent()) {
              wanted.put(Entry.namespaceId(above), from.require(EntryKind.NAMESPACE, above));
            }
          }
          return planAll(wanted.values(), () -> restoredOf(names, attempt.plan()), from, attempt);
        });
  }

  /** Makes every namespace, table and view what it was, and drops those that came later. */
  public MergeOutcome restoreAll(WriteContext context, MergeOptions options) {
    Sight source = Permit.look(revisions.sights(), context, options, List.of());
    Lake from = source.lake();
    Lake target = revisions.head(revisions.requireBranch(context.revision()));
    List<Bytes> nameKeys = target.changedNames(from, Bytes.EMPTY).map(Difference::key).toList();
    return bench.run(
        context,
        options,
        source,
        options.proposing(Proposal.Kind.RESTORE, from.commit().id(), List.of()),
        nameKeys,
        attempt -> {
          Draft draft = attempt.draft();
          // A commit that slipped in would survive, and the result would be no state that ever was.
          draft.require(new Precondition.HeadIs(draft.branch().commit()));
          Map<UUID, Entry> wanted = new LinkedHashMap<>();
          draft
              .head()
              .changedNames(from, Bytes.EMPTY)
              .flatMap(
                  difference ->
                      Stream.of(difference.before(), difference.after())
                          .filter(Objects::nonNull)
                          .map(Entry::decode))
              .forEach(
                  entry ->
                      wanted.put(entry.id(), from.liveById(entry.id()).orElse(dropped(entry))));
          return planAll(wanted.values(), () -> "the whole catalog", from, attempt);
        });
  }

  /** A message names only what its commit changes, since that decides who may read it. */
  private static String restoredOf(List<Name> names, MergePlan plan) {
    Set<Name> changed = plan.steps().stream().map(MergeStep::name).collect(Collectors.toSet());
    return Phrases.list(names.stream().filter(changed::contains).map(Name::toString).toList());
  }

  private static CatalogException notFound(Name name, String revision, Lake from) {
    CatalogException missing = from.notFound(name);
    return new CatalogException(
            missing.code(), "%s at %s".formatted(missing.getMessage(), revision))
        .withHint(missing.hint() + " A dropped table is restored from a revision before its drop.");
  }

  private boolean planAll(
      Collection<Entry> wanted, Supplier<String> what, Lake from, Workbench.Attempt attempt) {
    wanted.forEach(
        entry ->
            plan(
                attempt.draft().byId(entry.id()).orElse(null),
                entry,
                Action.RESTORED,
                attempt,
                history));
    attempt
        .draft()
        .describe("Restore %s from %s".formatted(what.get(), from.commit().id().abbreviated()));
    attempt.draft().setProperty("restored-from", from.commit().id().toString());
    return !attempt.plan().steps().isEmpty();
  }

  /** Sets an entry to a version from elsewhere, as a new change of the target's own. */
  static void plan(
      @Nullable Entry ours,
      Entry wanted,
      Action action,
      Workbench.Attempt attempt,
      History history) {
    if (isAlready(ours, wanted, attempt.versions(), history)) {
      return;
    }
    List<ChangeRecord> discarded =
        ours == null || action != Action.THEIRS
            ? List.of()
            : Divergence.between(ours.change(), wanted.change(), history).onlyOurs();
    attempt
        .plan()
        .add(
            new MergeStep(
                ours,
                wanted,
                wanted.isLive() ? action : Action.DROPPED,
                wanted.name(),
                attempt.versions().restoring(wanted, ours),
                Provenance.editOf(ours),
                discarded));
  }

  private static boolean isAlready(
      @Nullable Entry ours, Entry wanted, Versions versions, History history) {
    if (ours == null || !ours.isLive()) {
      return !wanted.isLive();
    }
    if (!wanted.isLive() || !ours.name().equals(wanted.name())) {
      return false;
    }
    return ours.isSameStateAs(wanted)
        || Divergence.isNone(ours, wanted, history)
        || (wanted.kind() == EntryKind.TABLE
            && Arrival.isRestored(versions.table(wanted), versions.table(ours)));
  }

  private static Entry dropped(Entry entry) {
    return new Entry(entry.kind(), entry.id(), entry.name(), entry.change(), Content.DROPPED);
  }
}
