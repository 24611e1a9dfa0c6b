package io.moraine.core.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.moraine.core.entry.Entry;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.table.ImportOutcome.Action;
import io.moraine.core.write.Draft;
import io.moraine.format.metadata.ImportMark;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which entry of a branch each imported table or view is, and what becomes of it. It reads
 * through the draft, and changes nothing.
 */
final class ImportPlan {
  private final Draft draft;
  private final ImportOptions options;
  private final Map<Name, Incoming> incoming = new HashMap<>();
  private final Set<Name> droppedNames = new HashSet<>();
  private final Set<String> unread = new HashSet<>();
  private final Set<Name> listedNamespaces = new HashSet<>();
  private final Map<UUID, ImportProbe> held = new HashMap<>();
  private final Map<Name, Step> steps = new LinkedHashMap<>();
  private final Set<UUID> claimed = new HashSet<>();
  private final Map<UUID, Entry> drops = new LinkedHashMap<>();

  /** A table or view of the source that could be read. */
  record Incoming(ImportItem item, ImportProbe probe) {
    /** For one whose own id is taken or missing. Later runs must find it again. */
    UUID derivedId() {
      UUID hashed =
          UUID.nameUUIDFromBytes(
              (item.kind() + "\0" + probe.id() + "\0" + item.name()).getBytes(UTF_8));
      // Version 3 is kept for namespaces, so this takes version 8, which is for any use.
      return new UUID(hashed.getMostSignificantBits() ^ 0xb000, hashed.getLeastSignificantBits());
    }
  }

  /**
   * What becomes of one of them.
   *
   * @param takesMetadata whether the source's metadata is stored
   */
  record Step(ImportItem item, UUID id, ImportOutcome outcome, boolean takesMetadata) {}

  /**
   * Decides every step.
   *
   * @param probeAll reads the branch's own entries, in order
   */
  ImportPlan(
      Draft draft,
      ImportOptions options,
      List<ImportItem> items,
      List<Incoming> readable,
      Function<List<Entry>, List<ImportProbe>> probeAll) {
    this.draft = draft;
    this.options = options;
    readable.forEach(one -> incoming.put(one.item().name(), one));
    unread.addAll(options.leftOut());
    for (ImportItem item : items) {
      if (item.kind() != EntryKind.NAMESPACE && item.isDropped()) {
        droppedNames.add(item.name());
      } else if (item.kind() == EntryKind.NAMESPACE && !item.isDropped()) {
        listedNamespaces.add(item.name());
      } else if (item.bringsMetadata() && !incoming.containsKey(item.name())) {
        unread.add(item.name().toString());
      }
    }
    List<Entry> candidates =
        readable.stream()
            .flatMap(one -> Stream.of(live(one, one.derivedId()), live(one, one.probe().id())))
            .flatMap(Optional::stream)
            .distinct()
            .toList();
    Iterator<ImportProbe> probes = probeAll.apply(candidates).iterator();
    candidates.forEach(entry -> held.put(entry.id(), probes.next()));
    readable.forEach(one -> steps.put(one.item().name(), match(one)));
    droppedNames.forEach(
        name ->
            draft
                .occupant(EntryKind.TABLE, name)
                .filter(entry -> !claimed.contains(entry.id()))
                .ifPresent(entry -> drops.put(entry.id(), entry)));
    settleNames();
  }

  Collection<Step> steps() {
    return steps.values();
  }

  Collection<Entry> drops() {
    return drops.values();
  }

  ImportOutcome outcomeOf(ImportItem item) {
    if (!item.isDropped()) {
      return requireNonNull(steps.get(item.name())).outcome();
    }
    Entry dropped =
        draft.occupant(item.kind(), item.name()).map(entry -> drops.get(entry.id())).orElse(null);
    return new ImportOutcome(
        dropped == null ? Action.UNCHANGED : Action.DROPPED, item.name(), dropped, null);
  }

  private Optional<Entry> live(Incoming one, @Nullable UUID id) {
    return Optional.ofNullable(id)
        .flatMap(draft::liveById)
        .filter(entry -> entry.kind() == one.item().kind());
  }

  private Step match(Incoming one) {
    UUID own = one.probe().id();
    Optional<Entry> ours =
        live(one, one.derivedId())
            .or(
                () ->
                    live(one, own)
                        .filter(entry -> !claimed.contains(entry.id()) && isSame(entry, one)));
    UUID id =
        ours.map(Entry::id)
            .orElseGet(
                () ->
                    own != null && !claimed.contains(own) && draft.isFree(one.item().kind(), own)
                        ? own
                        : one.derivedId());
    claimed.add(id);
    return ours.map(entry -> compare(entry, one))
        .orElseGet(
            () ->
                new Step(
                    one.item(),
                    id,
                    new ImportOutcome(Action.ADDED, one.item().name(), null, null),
                    true));
  }

  /**
   * Whether an entry with this table's id is this table. Copies of a table's folder have its id
   * too, so under another name it is the same only if the source is known to lack it there.
   */
  private boolean isSame(Entry ours, Incoming one) {
    ImportMark mark = probeOf(ours).mark();
    Name name = one.item().name();
    Name earlier = sourceNameOf(ours);
    if (earlier.equals(name)) {
      return true;
    }
    Incoming successor = incoming.get(earlier);
    if (successor != null) {
      return !ours.id().equals(successor.probe().id());
    }
    return ours.name().equals(name)
        || droppedNames.contains(earlier)
        || (options.sourceCommit() == null
            && mark != null
            && mark.source().equals(options.source())
            && !unread.contains(earlier.toString())
            && listedNamespaces.contains(earlier.parent()));
  }

  /** Where the source's commits are followed, a branch has the source's names throughout. */
  private Name sourceNameOf(Entry ours) {
    ImportMark mark = probeOf(ours).mark();
    try {
      return mark == null || options.sourceCommit() != null ? ours.name() : Name.parse(mark.name());
    } catch (CatalogException e) {
      return ours.name();
    }
  }

  private ImportProbe probeOf(Entry ours) {
    return requireNonNull(held.get(ours.id()));
  }

  private Step compare(Entry ours, Incoming one) {
    ImportProbe here = probeOf(ours);
    String state = one.probe().state();
    // A name that was chosen here stays.
    Name name = ours.name().equals(sourceNameOf(ours)) ? one.item().name() : ours.name();
    boolean isRenamed = !name.equals(ours.name());
    boolean mayReplace = here.isAsImported() || options.overwrites();
    boolean hasNothingNew =
        here.state().equals(state)
            || (here.mark() != null
                && here.mark().sourceState().equals(state)
                && (here.isAsImported() || !options.overwrites()));
    if (hasNothingNew) {
      var outcome =
          new ImportOutcome(isRenamed ? Action.RENAMED : Action.UNCHANGED, name, ours, null);
      // Its mark must learn the new name.
      return new Step(one.item(), ours.id(), outcome, isRenamed && here.isAsImported());
    }
    if (mayReplace) {
      return new Step(
          one.item(), ours.id(), new ImportOutcome(Action.UPDATED, name, ours, null), true);
    }
    CatalogException problem =
        new CatalogException(
                ErrorCode.COMMIT_CONFLICT,
                "It has changed both in the source and on " + draft.branch().name())
            .withHint(
                "Import on a branch that has the table as it was last imported, and merge that. Or"
                    + " discard the changes here with --overwrite.");
    return new Step(one.item(), ours.id(), ImportOutcome.refused(ours.name(), problem), false);
  }

  /** Sees that no two entries end with one name. */
  private void settleNames() {
    Map<Name, UUID> holders = new HashMap<>();
    for (Step step : steps.values()) {
      if (!takesName(step)) {
        holders.put(step.outcome().name(), step.id());
      }
    }
    steps.replaceAll((source, step) -> takesName(step) ? settleName(step, holders) : step);
  }

  private static boolean takesName(Step step) {
    Entry before = step.outcome().before();
    return step.outcome().changesAnything()
        && (before == null || !before.name().equals(step.outcome().name()));
  }

  private Step settleName(Step step, Map<Name, UUID> holders) {
    Name name = step.outcome().name();
    Optional<Entry> stranger =
        draft
            .occupant(step.item().kind(), name)
            .filter(entry -> !claimed.contains(entry.id()) && !drops.containsKey(entry.id()));
    if (holders.putIfAbsent(name, step.id()) != null) {
      return nameTaken(
          step, "Another table or view of the source has that name here", "Rename that one.");
    } else if (stranger.isEmpty()) {
      return step;
    } else if (!options.overwrites()) {
      return nameTaken(
          step,
          "Another %s has that name on %s".formatted(stranger.get().kind(), draft.branch().name()),
          "Rename or drop that one, or replace it with --overwrite.");
    }
    drops.put(stranger.get().id(), stranger.get());
    var outcome = new ImportOutcome(Action.REPLACED, name, step.outcome().before(), null);
    return new Step(step.item(), step.id(), outcome, step.takesMetadata());
  }

  private static Step nameTaken(Step step, String message, String hint) {
    CatalogException problem = new CatalogException(ErrorCode.NAME_TAKEN, message).withHint(hint);
    return new Step(
        step.item(), step.id(), ImportOutcome.refused(step.outcome().name(), problem), false);
  }
}
