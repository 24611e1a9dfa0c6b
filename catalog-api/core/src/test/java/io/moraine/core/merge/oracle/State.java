package io.moraine.core.merge.oracle;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * A commit as the model knows it.
 *
 * @param label its name in a printed history
 * @param parents the first is the one whose past it continues
 * @param millis a time after this commit and before any other
 * @param forgetful the tables whose earlier snapshots it was allowed to lose
 */
record State(
    String label,
    String commit,
    Origin origin,
    List<State> parents,
    Map<UUID, TableState> tables,
    long millis,
    Set<UUID> forgetful) {

  enum Origin {
    /** The start, or the end of a rebase: the model does not know the commit's own parent. */
    UNKNOWN,
    SINGLE,
    MERGE
  }

  TableState table(UUID id) {
    return tables.getOrDefault(id, TableState.NONE);
  }

  Ledger ledger(UUID id) {
    return table(id).ledger();
  }

  State parent() {
    return parents.get(0);
  }

  /** What this commit brought to a table. */
  Ledger news(UUID id) {
    return ledger(id).minus(parent().ledger(id).changes());
  }

  /** This commit and all before it, newest first. */
  List<State> ancestry() {
    Set<State> found = new LinkedHashSet<>();
    Deque<State> next = new ArrayDeque<>(List.of(this));
    while (!next.isEmpty()) {
      State state = next.pop();
      if (found.add(state)) {
        next.addAll(state.parents);
      }
    }
    return found.stream().sorted(Comparator.comparingLong(State::millis).reversed()).toList();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof State state && commit.equals(state.commit);
  }

  @Override
  public int hashCode() {
    return commit.hashCode();
  }

  @Override
  public String toString() {
    return label;
  }
}
