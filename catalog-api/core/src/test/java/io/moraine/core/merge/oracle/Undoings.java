package io.moraine.core.merge.oracle;

import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.testing.TestLake;
import io.moraine.format.merge.Isolation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Reverts and restores: each is a new change, which takes counts and attributes back. */
record Undoings(World world, Dice dice, Habits habits) {

  void revert(String branch) {
    State head = world.head(branch);
    List<State> pool =
        head.ancestry().stream()
            .filter(
                state ->
                    state.origin() != State.Origin.UNKNOWN && !state.parent().tables().isEmpty())
            .toList();
    if (pool.isEmpty()) {
      return;
    }
    State undone = dice.early(pool);
    Isolation isolation = dice.chance(80) ? Isolation.SNAPSHOT : dice.oneOf(habits.isolations());
    world.tell(branch, "revert %s at %s".formatted(undone, isolation));
    MergeOptions options = Exchanges.options(undone, isolation, Isolation.SNAPSHOT);
    if (world.tables().stream()
            .anyMatch(
                id ->
                    head.ledger(id).minus(undone.ledger(id).changes()).hasAny(Set.of(Kind.REVERT)))
        && world
                .lake
                .catalog()
                .picks()
                .revert(world.lake.on(world.ref(branch)), options.asDryRun())
                .status()
            == MergeOutcome.Status.ALREADY_MERGED) {
      world.note("(reverted before)");
      return;
    }
    Map<UUID, Ledger> ledgers = new HashMap<>();
    List<Verdict> verdicts = new ArrayList<>();
    for (UUID id : world.tables()) {
      TableState now = head.table(id);
      TableState done = undone.table(id);
      TableState earlier = undone.parent().table(id);
      Map<Fact, Integer> rows = done.ledger().stepTo(earlier.ledger().counts());
      Map<String, String> attributes = done.definition().changesTo(earlier.definition());
      // What came later is kept.
      attributes
          .keySet()
          .removeIf(key -> !now.definition().get(key).equals(done.definition().get(key)));
      boolean isTouched = !undone.news(id).isEmpty();
      Change inverse = change(Kind.REVERT, now, rows, attributes);
      ledgers.put(id, isTouched ? now.ledger().plus(List.of(inverse)) : now.ledger());
      if (isTouched) {
        verdicts.add(revertVerdict(inverse, undone.news(id), done, now, isolation));
      }
    }
    new Referee(world, dice, branch)
        .run(
            new Referee.Plan(
                undone.origin() == State.Origin.MERGE ? "revert of a merge" : "revert",
                world.lake.catalog().picks()::revert,
                options,
                Verdict.of(verdicts.stream()),
                State.Origin.SINGLE,
                List.of(head),
                ledgers));
  }

  private static Verdict revertVerdict(
      Change inverse, Ledger undone, TableState done, TableState now, Isolation isolation) {
    Ledger later = now.ledger().minus(done.ledger().changes());
    if (Definition.ABSENT.equals(inverse.attributes().get(Definition.NAME))
        && !now.rows().equals(done.rows())) {
      return Verdict.conflict("a drop or replace against changed rows");
    }
    if (!later.hasAny(Kind.UNDOING)
        && inverse
            .inserted()
            .anyMatch(
                row ->
                    undone.changes().stream()
                        .anyMatch(change -> isUpdateOf(change, row, inverse, now)))) {
      return Verdict.conflict("a revert of an update whose row has changed again");
    }
    Set<Kind> simple =
        Set.of(
            Kind.APPEND,
            Kind.DELETE_FILES,
            Kind.DELETE,
            Kind.UPDATE,
            Kind.OVERWRITE,
            Kind.DELETE_THEN_APPEND);
    boolean isSimple =
        undone.changes().stream().allMatch(change -> simple.contains(change.kind()))
            && !now.ledger().hasAny(Set.of(Kind.EQUALITY_DELETE, Kind.UPSERT, Kind.UPGRADE));
    boolean mayRepeatKeys =
        now.definition().has(Definition.KEY) && inverse.inserted().findAny().isPresent();
    boolean onlyAppendsFollow =
        isolation == Isolation.SNAPSHOT
            && !mayRepeatKeys
            && !now.ledger().hasAny(Kind.REWRITING)
            && later.changes().stream().allMatch(change -> change.kind() == Kind.APPEND);
    return isSimple
            && (later.isEmpty() || onlyAppendsFollow)
            && (later.isEmpty() || !done.ledger().hasAny(Kind.UNDOING))
        ? Verdict.clean("only appends followed the reverted commit")
        : Verdict.OPEN;
  }

  private static boolean isUpdateOf(Change change, Fact old, Change inverse, TableState now) {
    return change.removed().anyMatch(old::equals)
        && change
            .inserted()
            .anyMatch(
                row ->
                    row.id() == old.id()
                        && inverse.removed().anyMatch(row::equals)
                        && !now.rows().contains(row));
  }

  void restore(String branch) {
    State head = world.head(branch);
    List<State> pool =
        (dice.chance(85) ? head : world.head(dice.oneOf(world.branches())))
            .ancestry().stream().filter(state -> !state.tables().isEmpty()).toList();
    State from = dice.early(pool);
    UUID one = dice.oneOf(world.tables());
    String name = from.table(one).name();
    boolean isAll =
        !from.table(one).isLive()
            || dice.chance(30)
            || world.tables().stream()
                .anyMatch(id -> !id.equals(one) && head.table(id).name().equals(name));
    world.tell(branch, "restore %s from %s".formatted(isAll ? "all" : name, from));
    Map<UUID, Ledger> ledgers = new HashMap<>();
    for (UUID id : world.tables()) {
      ledgers.put(
          id, isAll || id.equals(one) ? restored(head.table(id), from.table(id)) : head.ledger(id));
    }
    new Referee(world, dice, branch)
        .run(
            new Referee.Plan(
                "restore",
                (context, options) ->
                    isAll
                        ? world.lake.catalog().restores().restoreAll(context, options)
                        : world
                            .lake
                            .catalog()
                            .restores()
                            .restore(context, options, List.of(TestLake.name(name))),
                MergeOptions.of(from.commit()),
                Verdict.clean("a restore takes whole tables"),
                State.Origin.SINGLE,
                List.of(head),
                ledgers));
  }

  private Ledger restored(TableState now, TableState wanted) {
    if (!wanted.isLive() && !now.isLive()) {
      return now.ledger();
    }
    Change change =
        wanted.isLive()
            ? change(
                Kind.RESTORE,
                now,
                now.ledger().stepTo(wanted.ledger().counts()),
                now.definition().changesTo(wanted.definition()))
            : change(Kind.RESTORE, now, Map.of(), Map.of(Definition.NAME, Definition.ABSENT));
    return now.ledger().plus(List.of(change));
  }

  private Change change(
      Kind kind, TableState now, Map<Fact, Integer> rows, Map<String, String> attributes) {
    return new Change(
        world.next(),
        kind,
        now.ledger().changes(),
        rows,
        attributes,
        Set.of(),
        Change.Reach.ANYWHERE);
  }
}
