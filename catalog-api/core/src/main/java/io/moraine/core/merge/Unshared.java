package io.moraine.core.merge;

import static java.util.Objects.requireNonNull;

import io.moraine.core.history.Divergence;
import io.moraine.versionstore.graph.Change;
import io.moraine.versionstore.graph.ChangeRecord;
import io.moraine.versionstore.graph.History;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The changes of one entry that only one side has, reduced to those that still have an effect.
 * Lists are oldest first.
 *
 * @param leftOut compactions that the source has applied and the target left out
 * @param twins changes that both sides have under different ids, and that the bases lack
 * @param repeated the source's changes that arrive a second time, as a pick or its origin
 * @param entangled a resolution that discarded changes which the other side has built on
 */
record Unshared(
    List<ChangeRecord> ours,
    List<ChangeRecord> theirs,
    List<ChangeRecord> leftOut,
    List<ChangeRecord> bases,
    List<ChangeRecord> twins,
    List<UUID> repeated,
    Optional<ChangeRecord> entangled,
    boolean onlyTheirsChanged,
    boolean theirsHasNothing) {

  private static final Comparator<ChangeRecord> OLDEST_FIRST =
      Comparator.comparingLong(ChangeRecord::generation)
          .thenComparingLong(ChangeRecord::timeMillis);

  static Unshared between(UUID ourHead, UUID theirHead, History history) {
    Side ours = new Side(history);
    Side theirs = new Side(history);
    List<ChangeRecord> bases =
        history.changes().compare(ourHead, theirHead, ours::add, theirs::add);
    List<ChangeRecord> twins = List.of();
    Set<UUID> ourTwins = new HashSet<>();
    if (ours.mayRepeat || theirs.mayRepeat) {
      ours.removeKnown(theirHead).forEach(twin -> ourTwins.add(identityOf(twin)));
      twins = theirs.removeKnown(ourHead);
    }
    boolean theirsHasNothing = theirs.changes.isEmpty();
    Optional<ChangeRecord> ourResolution = ours.reduce();
    Optional<ChangeRecord> theirResolution = theirs.reduce();
    boolean onlyTheirsChanged = ours.changes.isEmpty();
    // To the side that left a shared compaction out, it is as unseen as any change of the other.
    List<ChangeRecord> unseen = new ArrayList<>(ours.changes.values());
    unseen.addAll(theirs.sharedSkipped(ours));
    List<UUID> repeated =
        Stream.concat(twins.stream().map(ChangeRecord::id), theirs.repeats.stream()).toList();
    List<ChangeRecord> beyondBases = new ArrayList<>();
    // Where the target picked the source's first changes, both sides have moved on from the last.
    for (ChangeRecord twin : sorted(twins)) {
      if (twin.parents().equals(bases.stream().map(ChangeRecord::id).toList())) {
        bases = List.of(twin);
      } else if (ourTwins.remove(identityOf(twin))) {
        beyondBases.add(twin);
      }
    }
    return new Unshared(
        sorted(unseen),
        sorted(theirs.changes.values()),
        sorted(ours.sharedSkipped(theirs)),
        bases,
        beyondBases,
        repeated,
        ourResolution.or(() -> theirResolution),
        onlyTheirsChanged,
        theirsHasNothing);
  }

  private static List<ChangeRecord> sorted(Collection<ChangeRecord> records) {
    return records.stream().sorted(OLDEST_FIRST).toList();
  }

  /** A pick is the same change as its origin. */
  static UUID identityOf(ChangeRecord record) {
    return record.change().kind() == Change.Kind.PICK
        ? requireNonNull(record.change().origin())
        : record.id();
  }

  private static final class Side {
    private final History history;

    /** The newest first. */
    private final Map<UUID, ChangeRecord> changes = new LinkedHashMap<>();

    private final Set<UUID> exclusive = new HashSet<>();
    private final Set<UUID> skipped = new HashSet<>();
    private final List<UUID> repeats = new ArrayList<>();

    /** Without a pick here, or a merge that met one, no change can be on both sides. */
    private boolean mayRepeat;

    Side(History history) {
      this.history = history;
    }

    void add(ChangeRecord record) {
      Change change = record.change();
      exclusive.add(record.id());
      skipped.addAll(change.omitted().compactions());
      mayRepeat |= change.kind() == Change.Kind.PICK || !change.omitted().repeats().isEmpty();
      if (change.kind() != Change.Kind.MERGE) {
        changes.put(record.id(), record);
      }
    }

    /** Removes and returns the changes that another history has under any id. */
    List<ChangeRecord> removeKnown(UUID otherHead) {
      if (changes.isEmpty()) {
        return List.of();
      }
      Set<UUID> known =
          history.changes().log(List.of(otherHead), Integer.MAX_VALUE).items().stream()
              .map(Unshared::identityOf)
              .collect(Collectors.toSet());
      List<ChangeRecord> twins =
          changes.values().stream().filter(record -> known.contains(identityOf(record))).toList();
      twins.forEach(twin -> changes.remove(twin.id()));
      return twins;
    }

    /** Returns a resolution that cannot be reduced away, if there is one. */
    Optional<ChangeRecord> reduce() {
      Optional<ChangeRecord> entangled = removeDiscarded();
      changes.keySet().removeAll(skipped);
      Set<UUID> identities = new HashSet<>();
      for (ChangeRecord record : sorted(changes.values())) {
        if (!identities.add(identityOf(record))) {
          changes.remove(record.id());
          repeats.add(record.id());
        }
      }
      // A revert was checked against all that came between, so it and its origin cancel out.
      for (ChangeRecord record : List.copyOf(changes.values())) {
        Change change = record.change();
        if (change.kind() == Change.Kind.REVERT
            && changes.containsKey(record.id())
            && changes.remove(change.origin()) != null) {
          changes.remove(record.id());
        }
      }
      return entangled;
    }

    /** The newest first, since a resolution that was itself discarded discards nothing. */
    private Optional<ChangeRecord> removeDiscarded() {
      Set<UUID> own = Set.copyOf(changes.keySet());
      for (ChangeRecord record : List.copyOf(changes.values())) {
        Change.Kind kind = record.change().kind();
        if ((kind == Change.Kind.OURS || kind == Change.Kind.THEIRS)
            && record.parents().size() == 2
            && changes.containsKey(record.id())) {
          int kept = kind == Change.Kind.OURS ? 0 : 1;
          List<UUID> discarded =
              Divergence.between(
                      record.parents().get(1 - kept), record.parents().get(kept), history)
                  .onlyOurs()
                  .stream()
                  .map(ChangeRecord::id)
                  .toList();
          if (!own.containsAll(discarded)) {
            return Optional.of(record);
          }
          discarded.forEach(changes::remove);
          changes.remove(record.id());
        }
      }
      return Optional.empty();
    }

    /** Compactions in both histories that this side left out and the other did not. */
    List<ChangeRecord> sharedSkipped(Side other) {
      return skipped.stream()
          .filter(id -> !exclusive.contains(id) && !other.skipped.contains(id))
          // One that has been deleted is in neither history.
          .flatMap(id -> history.findChange(id).stream())
          .toList();
    }
  }
}
