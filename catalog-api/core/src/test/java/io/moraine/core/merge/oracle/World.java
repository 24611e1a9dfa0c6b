package io.moraine.core.merge.oracle;

import io.moraine.core.testing.TestLake;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.iceberg.BaseTable;

/** One history's branches, in the catalog and in the model. */
final class World {
  final TestLake lake;
  final Inspector inspector;
  final Past past;
  final Tally tally;

  /** Compactions that have started, by branch. */
  final Map<String, Compaction> compactions = new HashMap<>();

  /** From then on, a step may find that what it needs has expired. */
  boolean hasCollected;

  private final String prefix = UUID.randomUUID() + "/";
  private final Map<String, State> heads = new LinkedHashMap<>();
  private final List<State> states = new ArrayList<>();
  private final List<UUID> tables = new ArrayList<>();
  private final List<String> story = new ArrayList<>();
  private State trunk;
  private int counter;

  record Compaction(UUID table, String name, State start, Runnable finish) {}

  World(TestLake lake, Tally tally) {
    this.lake = lake;
    this.tally = tally;
    inspector = new Inspector(lake);
    past = new Past(lake, inspector);
    trunk =
        new State("c0", lake.head("main"), State.Origin.UNKNOWN, List.of(), Map.of(), 0, Set.of());
    states.add(trunk);
    fork("main", trunk);
  }

  /** The branch's name in the catalog, which many histories share. */
  String ref(String branch) {
    return prefix + branch;
  }

  /** Creates a branch, or begins it anew. */
  void fork(String branch, State from) {
    if (heads.put(branch, from) == null) {
      lake.branch(ref(branch), from.commit());
    } else {
      lake.catalog().refs().reset(ref(branch), from.commit(), null, TestLake.CALLER);
    }
    compactions.remove(branch);
  }

  /** A branch outside the history, for a merge that is only looked at. */
  String scratch(State from) {
    String ref = ref("scratch-" + next());
    lake.branch(ref, from.commit());
    return ref;
  }

  void endTrunk() {
    trunk = head("main");
  }

  State trunk() {
    return trunk;
  }

  State head(String branch) {
    return heads.get(branch);
  }

  List<State> states() {
    return states;
  }

  List<String> branches() {
    return List.copyOf(heads.keySet());
  }

  /** Every table that any branch ever had. */
  List<UUID> tables() {
    return tables;
  }

  int next() {
    return ++counter;
  }

  boolean hasMoved(String branch) {
    return !lake.head(ref(branch)).equals(head(branch).commit());
  }

  /** Checks the branch's new head against these ledgers, and adopts it. */
  State advance(
      String branch,
      State.Origin origin,
      List<State> parents,
      Function<UUID, Ledger> ledgers,
      Set<UUID> forgetful) {
    String commit = lake.head(ref(branch));
    note("= c" + states.size());
    Map<UUID, TableState> found = new HashMap<>();
    for (UUID id : tables) {
      found.put(id, inspector.inspect(ref(branch), id, ledgers.apply(id)));
      past.remember(found.get(id));
    }
    State state =
        states.stream()
            .filter(known -> known.commit().equals(commit))
            .findFirst()
            .orElseGet(
                () ->
                    new State(
                        "c" + states.size(),
                        commit,
                        origin,
                        parents,
                        found,
                        endOfMoment(),
                        forgetful));
    states.add(state);
    heads.put(branch, state);
    for (UUID id : tables) {
      BaseTable table = inspector.open(ref(branch), id);
      if (table != null) {
        past.checkTimes(table, id, state);
      }
    }
    return state;
  }

  /** Iceberg's clients stamp snapshots by the system clock, so two steps must not share a tick. */
  private static long endOfMoment() {
    long now = System.currentTimeMillis();
    while (System.currentTimeMillis() <= now) {
      LockSupport.parkNanos(200_000);
    }
    return now;
  }

  void tell(String branch, String step) {
    story.add("  %-5s %s".formatted(branch + ":", step));
  }

  /** Adds to the last step's line. */
  void note(String remark) {
    story.set(story.size() - 1, story.get(story.size() - 1) + "  " + remark);
  }

  String story() {
    return String.join("\n", story);
  }
}
