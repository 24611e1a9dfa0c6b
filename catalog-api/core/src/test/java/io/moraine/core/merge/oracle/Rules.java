package io.moraine.core.merge.oracle;

import io.moraine.format.merge.Isolation;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The merge rules for one table, as far as rows decide them.
 *
 * @param ours the changes that the incoming ones must be checked against
 * @param theirs the incoming changes
 * @param shared the changes that both sides have
 * @param trunk the changes from before the first branch
 * @param formatVersion the higher of the two sides'
 */
record Rules(
    Ledger ours,
    Ledger theirs,
    Ledger shared,
    Ledger trunk,
    Isolation isolation,
    int formatVersion) {
  /** In metadata, an overwrite by filter looks like a copy-on-write update. */
  private static final Set<Kind> CARRYING_ROW_IDS =
      Set.of(Kind.DELETE, Kind.UPDATE, Kind.OVERWRITE, Kind.DELETE_THEN_APPEND, Kind.COMPACT);

  static Rules between(TableState target, TableState source, Ledger trunk, Isolation isolation) {
    Ledger ours = target.ledger().minus(source.ledger().changes());
    return new Rules(
        ours,
        source.ledger().minus(target.ledger().changes()),
        target.ledger().minus(ours.changes()),
        trunk,
        isolation,
        Math.max(target.formatVersion(), source.formatVersion()));
  }

  Verdict verdict() {
    if (ours.isEmpty() || theirs.isEmpty()) {
      return mayHoldForeignRowIds(theirs)
          ? Verdict.OPEN
          : Verdict.clean("at most one side changed the table");
    }
    if (!isPlain()) {
      return Verdict.OPEN;
    }
    return clash(ours, theirs)
        .or(() -> clash(theirs, ours))
        .or(this::attributeClash)
        .map(Verdict::conflict)
        .orElseGet(() -> definitionsAgree() ? rowsVerdict() : Verdict.OPEN);
  }

  /** No side undid anything, and no pick put a change ahead of one that it had seen. */
  boolean isPlain() {
    Ledger all = shared.plus(ours.changes()).plus(theirs.changes());
    return !ours.hasAny(Kind.UNDOING)
        && !theirs.hasAny(Kind.UNDOING)
        && all.effective().containsAll(ours.plus(theirs.changes()).changes())
        && hasNotSeen(ours.plus(shared.changes()), theirs)
        && hasNotSeen(theirs.plus(shared.changes()), ours);
  }

  private static boolean hasNotSeen(Ledger side, Ledger other) {
    return side.changes().stream()
        .allMatch(change -> Collections.disjoint(change.seen(), other.changes()));
  }

  private Optional<String> clash(Ledger one, Ledger other) {
    List<Fact> added = other.rows();
    Map<Fact, Integer> net = other.counts();
    net.values().removeIf(n -> n == 0);
    if (net.isEmpty() || (one.hasAny(Set.of(Kind.DROP)) && other.hasAny(Set.of(Kind.DROP)))) {
      return Optional.empty();
    }
    if (one.hasAny(Set.of(Kind.DROP, Kind.REPLACE))) {
      return Optional.of("a drop or replace against changed rows");
    }
    if (isolation == Isolation.TABLE && one.counts().values().stream().anyMatch(n -> n != 0)) {
      return Optional.of("both changed rows, at table isolation");
    }
    for (Change change : one.changes()) {
      if (change.inserted().findAny().isPresent()
          && change.removed().anyMatch(row -> net.getOrDefault(row, 0) < 0)) {
        return Optional.of("an update of a row that the other side removed");
      }
      if (hasOneSpec() && added.stream().anyMatch(change.reach().claims())) {
        return Optional.of("an equality delete or dynamic overwrite against unseen rows");
      }
      Set<String> rewritten = partsOf(change.inserted());
      rewritten.retainAll(partsOf(change.removed()));
      if (isolation == Isolation.PARTITION
          && hasOneSpec()
          && !Collections.disjoint(rewritten, partsOf(added.stream()))) {
        return Optional.of("an update in a partition to which the other side added rows");
      }
    }
    return Optional.empty();
  }

  private Optional<String> attributeClash() {
    if (ours.hasAny(Set.of(Kind.DROP)) || theirs.hasAny(Set.of(Kind.DROP))) {
      return Optional.empty();
    }
    Map<String, Set<String>> base = shared.candidates();
    Map<String, Set<String>> left = ours.candidates();
    for (Map.Entry<String, Set<String>> right : theirs.candidates().entrySet()) {
      List<Set<String>> three =
          List.of(
              base.getOrDefault(right.getKey(), Set.of(Definition.ABSENT)),
              left.getOrDefault(right.getKey(), Set.of()),
              right.getValue());
      if (three.stream().allMatch(values -> values.size() == 1)
          && three.stream().distinct().count() == 3) {
        return Optional.of("two values for one attribute");
      }
    }
    return Optional.empty();
  }

  private boolean definitionsAgree() {
    Set<String> subjects = new HashSet<>();
    ours.candidates().keySet().forEach(attribute -> subjects.add(Definition.subjectOf(attribute)));
    List<String> names = ours.plus(shared.changes()).written(Definition::isColumn).toList();
    List<String> theirNames = theirs.plus(shared.changes()).written(Definition::isColumn).toList();
    // Merge bases that disagree on an attribute are not merged first, so changing it again
    // conflicts.
    Set<String> disputable =
        shared.minus(trunk.changes()).candidates().keySet().stream()
            .map(Definition::subjectOf)
            .collect(Collectors.toSet());
    List<String> sharedNames =
        shared.written(Definition::isColumn).filter(name -> !name.isEmpty()).toList();
    return Collections.disjoint(subjects, disputable)
        && Set.copyOf(sharedNames).size() == sharedNames.size()
        && theirs.candidates().keySet().stream()
            .map(Definition::subjectOf)
            .noneMatch(subject -> subjects.contains(subject) || disputable.contains(subject))
        && theirs.written(Definition::isColumn).noneMatch(names::contains)
        && ours.written(Definition::isColumn).noneMatch(theirNames::contains);
  }

  private Verdict rowsVerdict() {
    Ledger left = withoutMild(ours);
    Ledger right = withoutMild(theirs);
    Ledger both = left.plus(right.changes());
    if (!both.changes().stream()
            .map(Change::kind)
            .allMatch(kind -> Kind.BY_FILE.contains(kind) || Kind.BLIND.contains(kind))
        || mayShareKeys()
        || mayHaveTwoLayouts(right)
        || mayHoldForeignRowIds(right)
        || mayHaveRenumberedRows(right)) {
      return Verdict.OPEN;
    }
    if (left.isEmpty() || right.isEmpty()) {
      return Verdict.clean("only one side changed rows");
    }
    if (isolation == Isolation.TABLE) {
      return Verdict.OPEN;
    }
    if (toleratesAppends(left, right) || toleratesAppends(right, left)) {
      return Verdict.clean("one side only appended");
    }
    return isPartitionedByPart() && Collections.disjoint(reachOf(left), reachOf(right))
        ? Verdict.clean("the sides wrote to different partitions")
        : Verdict.OPEN;
  }

  private boolean toleratesAppends(Ledger side, Ledger appends) {
    boolean removesAndAdds =
        side.changes().stream().anyMatch(change -> change.inserted().findAny().isPresent())
            && side.changes().stream().anyMatch(change -> change.removed().findAny().isPresent());
    return appends.changes().stream().allMatch(change -> change.kind() == Kind.APPEND)
        && !side.hasAny(Kind.BLIND)
        && (isolation == Isolation.SNAPSHOT
            || !(removesAndAdds || side.hasAny(Set.of(Kind.OVERWRITE))));
  }

  private boolean mayShareKeys() {
    Set<Long> ids =
        ours.changes().stream().flatMap(Change::inserted).map(Fact::id).collect(Collectors.toSet());
    return shared.written(Definition.KEY::equals).findAny().isPresent()
        && theirs.changes().stream()
            .flatMap(Change::inserted)
            .map(Fact::id)
            .anyMatch(ids::contains);
  }

  /** A rewrite that one side skipped leaves the same rows in different files. */
  private boolean mayHaveTwoLayouts(Ledger incoming) {
    return shared.minus(trunk.changes()).hasAny(Kind.REWRITING)
        && incoming.changes().stream().anyMatch(change -> change.kind() != Kind.APPEND);
  }

  /** A row that was born on a branch may have one id there and another on the target. */
  private boolean mayHoldForeignRowIds(Ledger incoming) {
    return formatVersion >= 3
        && incoming.changes().stream()
            .filter(
                change -> CARRYING_ROW_IDS.contains(change.kind()) || change.kind() == Kind.RESTORE)
            .flatMap(change -> change.seen().stream())
            .anyMatch(
                seen ->
                    seen.kind() == Kind.UPGRADE
                        || (!trunk.changes().contains(seen)
                            && seen.inserted().findAny().isPresent()));
  }

  /** A file that a picked undo puts back gets new row ids, and on the other side keeps its own. */
  private boolean mayHaveRenumberedRows(Ledger incoming) {
    return formatVersion >= 3
        && incoming.hasAny(CARRYING_ROW_IDS)
        && shared.minus(trunk.changes()).hasAny(Kind.UNDOING);
  }

  private boolean hasOneSpec() {
    return !shared
        .plus(ours.changes())
        .plus(theirs.changes())
        .hasAny(Set.of(Kind.SPEC, Kind.REPLACE));
  }

  private boolean isPartitionedByPart() {
    return hasOneSpec() && shared.written(Definition.SPEC::equals).findAny().isPresent();
  }

  private static Ledger withoutMild(Ledger side) {
    return side.minus(
        side.changes().stream()
            .filter(
                change -> Kind.MILD.contains(change.kind()) || Kind.SKIPPED.contains(change.kind()))
            .toList());
  }

  private static Set<String> reachOf(Ledger side) {
    return side.changes().stream()
        .flatMap(change -> change.reach().parts().stream())
        .collect(Collectors.toSet());
  }

  private static Set<String> partsOf(Stream<Fact> rows) {
    return rows.map(Fact::part).collect(Collectors.toCollection(HashSet::new));
  }
}
