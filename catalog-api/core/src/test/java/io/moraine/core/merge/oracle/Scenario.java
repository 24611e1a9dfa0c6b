package io.moraine.core.merge.oracle;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.RowReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.expressions.Expressions;

/** The history that a seed stands for. */
final class Scenario {
  static final int STEPS = 22;

  private static final List<String> BRANCHES = List.of("main", "dev", "etl", "fix");

  private final long seed;
  private final World world;
  private final Habits habits;

  Scenario(long seed, World world) {
    this.seed = seed;
    this.world = world;
    habits = Habits.roll(new Dice(seed, -1));
  }

  /** Plays the history without the omitted steps; the first few come before any branch. */
  void play(Set<Integer> omitted) {
    Dice dice = new Dice(seed, -2);
    start(dice);
    int trunkSteps = dice.between(0, 2);
    int branches = dice.chance(20) ? 4 : 3;
    int collectPercent = new Dice(seed, -3).chance(30) ? 15 : 0;
    for (int step = 0; step < STEPS; step++) {
      if (step == trunkSteps) {
        world.endTrunk();
        BRANCHES.subList(1, branches).forEach(branch -> world.fork(branch, world.trunk()));
        world.tell("main", "branch " + BRANCHES.subList(1, branches));
      }
      if (!omitted.contains(step)) {
        step(new Dice(seed, step), step < trunkSteps + 2 ? 0 : step < STEPS - 2 ? 42 : 100);
        Dice gc = new Dice(seed, 100 + step);
        if (step >= trunkSteps && gc.chance(collectPercent)) {
          new Sweeps(world, gc).collect();
        }
      }
    }
    if (world.hasCollected) {
      new Sweeps(world, dice).checkWhole();
    }
    readWithStockReader(dice.oneOf(world.branches()));
  }

  private void start(Dice dice) {
    for (int tables = dice.chance(15) ? 2 : 1; tables > 0; tables--) {
      Alterations.create(world, dice, "main", habits.shape());
      UUID id = world.tables().get(world.tables().size() - 1);
      if (dice.chance(20)) {
        new Alterations(new Edit(world, dice, "main", id))
            .set(TableProperties.MANIFEST_MIN_MERGE_COUNT, "2");
      }
      if (dice.chance(10)) {
        new Alterations(new Edit(world, dice, "main", id))
            .set(TableProperties.DEFAULT_WRITE_METRICS_MODE, "counts");
      }
      if (dice.chance(92)) {
        new Writes(new Edit(world, dice, "main", id), habits).fill();
      }
    }
  }

  private void step(Dice dice, int exchangePercent) {
    String branch = dice.oneOf(world.branches());
    try {
      if (dice.chance(exchangePercent)) {
        exchange(dice, branch, dice.oneOf(habits.exchanges()));
      } else {
        write(dice, branch, dice.oneOf(dice.chance(8) ? Move.WRITES : habits.writes()));
      }
    } catch (CatalogException e) {
      if (e.code() != ErrorCode.PAST_RETENTION || !world.hasCollected || world.hasMoved(branch)) {
        throw e;
      }
      world.note("-> past retention");
      world.tally.count("refused as past retention");
    }
    World.Compaction running = world.compactions.get(branch);
    if (running != null && !world.head(branch).equals(running.start()) && dice.chance(70)) {
      world.compactions.remove(branch);
      if (world.head(branch).table(running.table()).name().equals(running.name())) {
        new Writes(new Edit(world, dice, branch, running.table()), habits).finish(running);
      }
    }
  }

  /** A step that comes while a compaction of the branch is under way. */
  private void interrupt(Dice dice, String branch) {
    if (world.branches().size() > 1 && dice.chance(35)) {
      exchange(dice, branch, dice.oneOf(Move.EXCHANGES));
    } else {
      write(dice, branch, dice.oneOf(dice.chance(50) ? Move.WRITES : habits.writes()));
    }
  }

  private void exchange(Dice dice, String branch, Move move) {
    String other =
        dice.oneOf(world.branches().stream().filter(name -> !name.equals(branch)).toList());
    State ours = world.head(branch);
    State theirs = world.head(other);
    Exchanges exchanges = new Exchanges(world, dice, habits);
    switch (move) {
      case MERGE ->
          exchanges.merge(dice.chance(10) ? dice.early(theirs.ancestry()) : theirs, branch);
      case BACK_AND_FORTH -> {
        exchanges.merge(theirs, branch);
        exchanges.merge(world.head(branch), other);
      }
      case CRISS_CROSS -> {
        exchanges.merge(theirs, branch);
        exchanges.merge(ours, other);
      }
      case RESOLVE -> exchanges.resolve(theirs, branch);
      case CHERRY_PICK -> exchanges.cherryPick(theirs, branch);
      case REBASE -> exchanges.rebase(branch, theirs);
      case REVERT -> new Undoings(world, dice, habits).revert(branch);
      case RESTORE -> new Undoings(world, dice, habits).restore(branch);
      case FORK -> {
        world.tell(branch, "reset to " + theirs);
        world.fork(branch, theirs);
      }
      default -> throw new IllegalArgumentException(move.name());
    }
  }

  private void write(Dice dice, String branch, Move move) {
    List<UUID> live =
        world.tables().stream().filter(id -> world.head(branch).table(id).isLive()).toList();
    if (live.isEmpty()) {
      new Undoings(world, dice, habits).restore(branch);
      return;
    }
    Edit edit = new Edit(world, dice, branch, dice.early(live));
    Writes writes = new Writes(edit, habits);
    Alterations alterations = new Alterations(edit);
    switch (move) {
      case APPEND -> writes.append();
      case DELETE_FILES -> writes.deleteFiles();
      case DELETE -> writes.delete();
      case UPDATE -> writes.update();
      case EQUALITY_DELETE -> writes.equalityDelete();
      case UPSERT -> writes.upsert();
      case OVERWRITE -> writes.overwrite();
      case OVERWRITE_PARTITIONS -> writes.overwritePartitions();
      case DELETE_THEN_APPEND -> writes.deleteThenAppend();
      case COMPACT -> writes.compact();
      case CATALOG_COMPACT -> new Upkeeps(edit).compact(() -> interrupt(dice, branch));
      case CATALOG_EXPIRE -> new Upkeeps(edit).expire();
      case REWRITE_DELETES -> writes.rewriteDeletes();
      case REWRITE_MANIFESTS -> writes.rewriteManifests();
      case EXPIRE -> writes.expire();
      case ROLLBACK -> writes.rollback();
      case REPLACE -> writes.replace();
      case CREATE -> Alterations.create(world, dice, branch, habits.shape());
      case DROP -> alterations.drop();
      case RENAME -> alterations.rename();
      case PROPERTY -> alterations.property();
      case ADD_COLUMN -> alterations.addColumn();
      case ALTER_COLUMN -> alterations.alterColumn();
      case KEY -> alterations.key();
      case SPEC -> alterations.spec();
      case ORDER -> alterations.order();
      case UPGRADE -> alterations.upgrade();
      default -> throw new IllegalArgumentException(move.name());
    }
  }

  /**
   * The steps read through a cache. This read has none, and prunes by partitions and bounds too.
   */
  private void readWithStockReader(String branch) {
    for (UUID id : world.tables()) {
      TableState state = world.head(branch).table(id);
      if (state.isLive()) {
        world.tell(branch, "read " + state.name());
        Table table = world.inspector.open(world.ref(branch), id);
        List<Row> rows = new ArrayList<>();
        for (String part : Fact.PARTS) {
          rows.addAll(
              RowReader.rows(IcebergGenerics.read(table).where(Expressions.equal("part", part))));
        }
        rows.sort(Row.ORDER);
        world.inspector.checkRows(state, rows);
      }
    }
  }
}
