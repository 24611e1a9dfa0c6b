package io.moraine.core.merge.oracle;

import static io.moraine.core.merge.oracle.Violation.check;

import io.moraine.core.entry.Name;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeOutcome.Status;
import io.moraine.core.merge.MergeSide;
import io.moraine.core.testing.TestLake;
import io.moraine.format.merge.Isolation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Merges, picks and rebases: they bring changes to a branch, and make none of their own. */
record Exchanges(World world, Dice dice, Habits habits) {

  /** Merges, and often settles a conflict, without which the two would never merge again. */
  void merge(State source, String target) {
    MergeOutcome outcome = merge(source, target, Map.of());
    if (outcome.status() == Status.CONFLICTED && dice.chance(55)) {
      Map<Name, MergeSide> sides = new LinkedHashMap<>();
      MergeSide side = dice.oneOf(List.of(MergeSide.values()));
      outcome.conflicts().forEach(conflict -> sides.put(conflict.name(), side));
      merge(source, target, sides);
    }
  }

  /** Takes one side of a table, whether or not it would conflict. */
  void resolve(State source, String target) {
    TableState table = source.table(dice.oneOf(world.tables()));
    if (table.isLive() && !world.head(target).ancestry().contains(source)) {
      merge(
          source,
          target,
          Map.of(TestLake.name(table.name()), dice.oneOf(List.of(MergeSide.values()))));
    }
  }

  private MergeOutcome merge(State source, String target, Map<Name, MergeSide> sides) {
    State head = world.head(target);
    Isolation isolation = dice.oneOf(habits.isolations());
    world.tell(
        target,
        "merge %s at %s%s".formatted(source, isolation, sides.isEmpty() ? "" : " " + sides));
    MergeOptions options = options(source, isolation, Isolation.PARTITION);
    for (Map.Entry<Name, MergeSide> side : sides.entrySet()) {
      options = options.resolving(side.getKey(), side.getValue());
    }
    Map<UUID, Ledger> ledgers = new HashMap<>();
    List<Verdict> verdicts = new ArrayList<>();
    boolean isTwoSided = false;
    for (UUID id : world.tables()) {
      Rules rules = rules(head, source, id, isolation);
      Optional<MergeSide> side =
          Stream.of(head.table(id), source.table(id))
              .filter(TableState::isLive)
              .map(table -> sides.get(TestLake.name(table.name())))
              .filter(Objects::nonNull)
              .findFirst();
      Ledger both = head.ledger(id).plus(source.ledger(id).changes());
      ledgers.put(
          id,
          side.map(kept -> discarding(both, kept == MergeSide.OURS ? rules.theirs() : rules.ours()))
              .orElse(both));
      verdicts.add(side.isPresent() ? Verdict.clean("a side was chosen") : rules.verdict());
      isTwoSided |= sides.isEmpty() && changesRows(rules.ours()) && changesRows(rules.theirs());
    }
    MergeOutcome outcome =
        new Referee(world, dice, target)
            .run(
                new Referee.Plan(
                    "merge",
                    world.lake.catalog().merges()::merge,
                    options,
                    Verdict.of(verdicts.stream()),
                    State.Origin.MERGE,
                    List.of(head, source),
                    ledgers));
    if (outcome.status() != Status.CONFLICTED) {
      check(
          world.lake.merge(options, world.ref(target)).status() == Status.ALREADY_MERGED
              && !world.hasMoved(target),
          "A repeated merge did something");
    }
    if (isTwoSided) {
      world.tally.count("merge of rows from both sides " + outcome.status());
      if (dice.chance(40)) {
        mergeTheOtherWay(head, source, isolation, ledgers, outcome.status());
      }
    }
    return outcome;
  }

  /** Both directions have the same ledgers, so each that lands must give the same rows. */
  private void mergeTheOtherWay(
      State head, State source, Isolation isolation, Map<UUID, Ledger> ledgers, Status first) {
    String scratch = world.scratch(source);
    world.tell("aside", "merge %s into %s".formatted(head, source));
    Status status =
        world.lake.merge(MergeOptions.of(head.commit()).with(isolation), scratch).status();
    world.note("-> " + status);
    world.tally.count("opposite merge " + (status == first ? "agrees" : "lands one way only"));
    if (status != Status.CONFLICTED) {
      ledgers.forEach((id, ledger) -> world.inspector.inspect(scratch, id, ledger));
    }
  }

  private Ledger discarding(Ledger both, Ledger lost) {
    return both.plus(
        List.of(
            new Change(
                world.next(),
                Kind.RESOLUTION,
                both.changes(),
                Map.of(),
                Map.of(),
                lost.changes(),
                Change.Reach.ANYWHERE)));
  }

  void cherryPick(State source, String target) {
    State head = world.head(target);
    List<State> own = head.ancestry();
    boolean mayBeOwn = dice.chance(10);
    List<State> pool =
        source.ancestry().stream()
            .filter(
                state ->
                    state.origin() == State.Origin.SINGLE && (mayBeOwn || !own.contains(state)))
            .toList();
    if (pool.isEmpty()) {
      return;
    }
    State picked = dice.oneOf(pool);
    Isolation isolation = dice.oneOf(habits.isolations());
    world.tell(target, "cherry-pick %s at %s".formatted(picked, isolation));
    MergeOptions options = MergeOptions.of(picked.commit()).with(isolation);
    // Undoing a change that the target never had may rightly be nothing at all.
    if (world.tables().stream()
            .anyMatch(
                id ->
                    picked.news(id).hasAny(Kind.UNDOING)
                        && !head.ledger(id)
                            .changes()
                            .containsAll(picked.parent().ledger(id).changes()))
        && world
                .lake
                .catalog()
                .picks()
                .cherryPick(world.lake.on(world.ref(target)), options.asDryRun())
                .status()
            == Status.ALREADY_MERGED) {
      world.note("(nothing to undo)");
      return;
    }
    MergeOutcome outcome =
        new Referee(world, dice, target)
            .run(
                new Referee.Plan(
                    "cherry-pick",
                    world.lake.catalog().picks()::cherryPick,
                    options,
                    Verdict.of(
                        world.tables().stream()
                            .map(id -> pickVerdict(head, picked, id, isolation))),
                    State.Origin.SINGLE,
                    List.of(head),
                    ledgers(id -> head.ledger(id).plus(picked.news(id).changes()))));
    if (outcome.status() == Status.MERGED) {
      Status again =
          world
              .lake
              .catalog()
              .picks()
              .cherryPick(world.lake.on(world.ref(target)), options)
              .status();
      check(
          again == Status.ALREADY_MERGED && !world.hasMoved(target),
          "A repeated pick did something");
    }
  }

  /** A pick that skips nothing is a merge. One that skips appends is as good as one. */
  private Verdict pickVerdict(State head, State picked, UUID id, Isolation isolation) {
    Rules rules = rules(head, picked, id, isolation);
    Ledger skipped = rules.theirs().minus(picked.news(id).changes());
    if (skipped.changes().size() == rules.theirs().changes().size()) {
      return Verdict.clean("at most one side changed the table");
    }
    boolean onlyAppends =
        rules.theirs().changes().stream().allMatch(change -> change.kind() == Kind.APPEND);
    Verdict verdict = rules.verdict();
    return !rules.theirs().hasAny(Kind.UNDOING)
            && (skipped.isEmpty()
                || (onlyAppends
                    && isolation != Isolation.TABLE
                    && verdict.demand() == Verdict.Demand.MERGE))
        ? verdict
        : Verdict.OPEN;
  }

  void rebase(String branch, State onto) {
    State head = world.head(branch);
    Isolation isolation = dice.oneOf(habits.isolations());
    world.tell(branch, "rebase onto %s at %s".formatted(onto, isolation));
    List<State> below = onto.ancestry();
    boolean isStraight =
        head.ancestry().stream()
            .allMatch(state -> state.origin() == State.Origin.SINGLE || below.contains(state));
    Stream<Verdict> verdicts =
        world.tables().stream()
            .map(id -> rules(onto, head, id, isolation))
            .map(
                rules ->
                    isStraight && !rules.theirs().hasAny(Kind.UNDOING)
                        ? rules.verdict()
                        : Verdict.OPEN);
    new Referee(world, dice, branch)
        .run(
            new Referee.Plan(
                "rebase",
                world.lake.catalog().picks()::rebase,
                MergeOptions.of(onto.commit()).with(isolation),
                Verdict.of(verdicts),
                State.Origin.UNKNOWN,
                List.of(onto),
                ledgers(id -> onto.ledger(id).plus(head.ledger(id).changes()))));
  }

  private Rules rules(State target, State source, UUID id, Isolation isolation) {
    return Rules.between(target.table(id), source.table(id), world.trunk().ledger(id), isolation);
  }

  private Map<UUID, Ledger> ledgers(Function<UUID, Ledger> ledger) {
    return world.tables().stream().collect(Collectors.toMap(id -> id, ledger));
  }

  private static boolean changesRows(Ledger side) {
    return side.hasAny(Kind.REWRITING)
        || side.changes().stream().anyMatch(change -> !change.rows().isEmpty());
  }

  /** Leaves the default unsaid, so that it is tested too. */
  static MergeOptions options(State source, Isolation isolation, Isolation byDefault) {
    MergeOptions options = MergeOptions.of(source.commit());
    return isolation == byDefault ? options : options.with(isolation);
  }
}
