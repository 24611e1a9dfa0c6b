package io.moraine.core.merge.oracle;

import static io.moraine.core.merge.oracle.Violation.check;
import static io.moraine.core.merge.oracle.Violation.checkEqual;

import io.moraine.core.merge.MergeConflict;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeOutcome.Status;
import io.moraine.core.merge.MergeStep;
import io.moraine.core.write.WriteContext;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.TableMetadata;

/** Runs a merge, pick, rebase, revert or restore, and checks what holds for all of them. */
record Referee(World world, Dice dice, String branch) {

  /**
   * An operation, and what the model expects of it.
   *
   * @param parents those of the commit that it makes
   * @param ledgers what each table is to hold if it lands
   */
  record Plan(
      String operation,
      BiFunction<WriteContext, MergeOptions, MergeOutcome> call,
      MergeOptions options,
      Verdict verdict,
      State.Origin origin,
      List<State> parents,
      Map<UUID, Ledger> ledgers) {}

  MergeOutcome run(Plan plan) {
    WriteContext context = world.lake.on(world.ref(branch));
    Status foretold = null;
    if (dice.chance(15)) {
      foretold = plan.call().apply(context, plan.options().asDryRun()).status();
      check(!world.hasMoved(branch), "A dry run moved the branch");
    }
    MergeOutcome outcome = plan.call().apply(context, plan.options());
    Status status = outcome.status();
    world.note(
        "-> "
            + status
            + outcome.steps().stream()
                .map(step -> " " + step.action())
                .collect(Collectors.joining()));
    world.tally.count(plan.operation() + " " + status);
    if (foretold != null) {
      checkEqual(
          status == Status.MERGED ? Status.MERGEABLE : status,
          foretold,
          "The dry run said otherwise");
    }
    check(
        world.hasMoved(branch) == (status == Status.MERGED), "The branch and the status disagree");
    check(
        outcome.conflicts().isEmpty() != (status == Status.CONFLICTED),
        "The conflicts and the status disagree");
    Verdict verdict =
        namesMayClash(plan) && plan.verdict().demand() == Verdict.Demand.MERGE
            ? Verdict.OPEN
            : plan.verdict();
    if (!verdict.equals(Verdict.OPEN)) {
      world.tally.count(
          "must %s: %s"
              .formatted(verdict.demand().name().toLowerCase(Locale.ROOT), verdict.reason()));
    }
    if (status == Status.CONFLICTED) {
      List<String> rules =
          outcome.conflicts().stream()
              .map(conflict -> conflict.rule().toString())
              .distinct()
              .toList();
      world.note(rules.toString());
      rules.forEach(rule -> world.tally.count("conflict " + rule));
      check(
          verdict.demand() != Verdict.Demand.MERGE
              || (world.hasCollected && rules.equals(List.of("PAST_RETENTION"))),
          "A conflict, though " + verdict.reason(),
          outcome.conflicts().stream().map(MergeConflict::message).toArray());
      return outcome;
    }
    if (status == Status.MERGED) {
      adopt(plan, outcome);
    } else {
      world
          .tables()
          .forEach(id -> world.inspector.inspect(world.ref(branch), id, plan.ledgers().get(id)));
    }
    check(verdict.demand() != Verdict.Demand.CONFLICT, "No conflict, despite " + verdict.reason());
    return outcome;
  }

  private static boolean namesMayClash(Plan plan) {
    List<String> names =
        plan.ledgers().values().stream()
            .flatMap(
                ledger ->
                    ledger
                        .written(Definition.NAME::equals)
                        .filter(name -> !name.isEmpty())
                        .distinct())
            .toList();
    return Set.copyOf(names).size() < names.size();
  }

  private void adopt(Plan plan, MergeOutcome outcome) {
    State before = plan.parents().get(0);
    Set<UUID> forgetful = new HashSet<>();
    for (UUID id : world.tables()) {
      Ledger news = plan.ledgers().get(id).minus(before.ledger(id).changes());
      if (news.hasAny(Kind.UNDOING) || plan.origin() == State.Origin.UNKNOWN) {
        // Iceberg's compaction cannot notice that rows came back while it ran.
        world.compactions.remove(branch);
      }
      if (mayStartAnew(plan.ledgers().get(id), news, outcome)) {
        forgetful.add(id);
      }
    }
    State after =
        world.advance(branch, plan.origin(), plan.parents(), plan.ledgers()::get, forgetful);
    for (UUID id : world.tables()) {
      TableState old = before.table(id);
      TableState now = after.table(id);
      if (old.isLive() && now.isLive()) {
        checkCounters(old.metadata(), now.metadata());
        BaseTable table = world.inspector.open(world.ref(branch), id);
        world.past.checkSnapshots(table, dice);
        check(
            forgetful.contains(id) || Past.continues(old, now),
            "A stream on the target is stranded");
        if (!forgetful.contains(id)) {
          world.past.checkStream(table, old, now);
        }
      }
    }
  }

  /** Whether a table may be taken whole, with a history of snapshots that starts anew. */
  private boolean mayStartAnew(Ledger all, Ledger news, MergeOutcome outcome) {
    List<MergeStep.Action> actions = outcome.steps().stream().map(MergeStep::action).toList();
    return news.hasAny(Kind.STARTING_ANEW)
        || (world.hasCollected
            && outcome.warnings().stream().anyMatch(warning -> warning.contains("past retention")))
        || (actions.contains(MergeStep.Action.TAKEN) && hasOddPast(all))
        || (news.hasAny(Set.of(Kind.REVERT)) && all.hasAny(Kind.STARTING_ANEW));
  }

  private boolean hasOddPast(Ledger ledger) {
    return ledger.hasAny(Kind.REWRITING)
        || ledger.hasAny(Kind.UNDOING)
        || ledger.hasAny(Set.of(Kind.REPLACE));
  }

  private static void checkCounters(TableMetadata before, TableMetadata after) {
    check(
        after.formatVersion() >= before.formatVersion()
            && after.lastColumnId() >= before.lastColumnId()
            && after.lastSequenceNumber() >= before.lastSequenceNumber()
            && after.nextRowId() >= before.nextRowId(),
        "A counter fell");
  }
}
