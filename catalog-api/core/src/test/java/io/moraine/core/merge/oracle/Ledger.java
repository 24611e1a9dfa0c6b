package io.moraine.core.merge.oracle;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The changes that a table has absorbed on one branch. Its rows and definition follow from them.
 */
record Ledger(Set<Change> changes) {
  static final Ledger EMPTY = new Ledger(Set.of());

  Ledger plus(Collection<Change> more) {
    Set<Change> all = new TreeSet<>(changes);
    all.addAll(more);
    return new Ledger(all);
  }

  Ledger minus(Collection<Change> others) {
    Set<Change> rest = new TreeSet<>(changes);
    others.forEach(rest::remove);
    return new Ledger(rest);
  }

  boolean isEmpty() {
    return changes.isEmpty();
  }

  boolean hasAny(Set<Kind> kinds) {
    return changes.stream().anyMatch(change -> kinds.contains(change.kind()));
  }

  /**
   * The changes that count, newest first. A resolution that was itself discarded discards nothing.
   */
  List<Change> effective() {
    Set<Change> discarded = new HashSet<>();
    List<Change> effective = new ArrayList<>();
    for (Change change : new TreeSet<>(changes).descendingSet()) {
      if (!discarded.contains(change)) {
        effective.add(change);
        discarded.addAll(change.discards());
      }
    }
    return effective;
  }

  Map<Fact, Integer> counts() {
    Map<Fact, Integer> counts = new HashMap<>();
    effective()
        .forEach(change -> change.rows().forEach((row, n) -> counts.merge(row, n, Integer::sum)));
    return counts;
  }

  List<Fact> rows() {
    return live(counts());
  }

  static List<Fact> live(Map<Fact, Integer> counts) {
    return counts.keySet().stream().filter(row -> counts.get(row) > 0).sorted(Fact.ORDER).toList();
  }

  /** What must be added to the counts to make them these. */
  Map<Fact, Integer> stepTo(Map<Fact, Integer> wanted) {
    Map<Fact, Integer> step = new HashMap<>(wanted);
    counts().forEach((row, n) -> step.merge(row, -n, Integer::sum));
    step.values().removeIf(n -> n == 0);
    return step;
  }

  /** For each attribute, the values that no later change overwrote. Several mean a race. */
  Map<String, Set<String>> candidates() {
    Map<String, Set<String>> values = new TreeMap<>();
    Map<String, Set<Change>> overwritten = new HashMap<>();
    for (Change change : effective()) {
      change
          .attributes()
          .forEach(
              (attribute, value) -> {
                Set<Change> older = overwritten.computeIfAbsent(attribute, key -> new HashSet<>());
                if (!older.contains(change)) {
                  values.computeIfAbsent(attribute, key -> new TreeSet<>()).add(value);
                }
                older.addAll(change.seen());
              });
    }
    return values;
  }

  /** Every value that these changes gave to an attribute of this sort. */
  Stream<String> written(Predicate<String> attribute) {
    return changes.stream()
        .flatMap(change -> change.attributes().entrySet().stream())
        .filter(entry -> attribute.test(entry.getKey()))
        .map(Map.Entry::getValue);
  }
}
