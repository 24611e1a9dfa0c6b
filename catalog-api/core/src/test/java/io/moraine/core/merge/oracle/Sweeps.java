package io.moraine.core.merge.oracle;

import static io.moraine.core.merge.oracle.Violation.check;

import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.gc.GcOptions;
import io.moraine.core.gc.GcReport;
import io.moraine.core.gc.Retention;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.revision.Paging;
import io.moraine.core.testing.RowReader;
import io.moraine.core.testing.TestLake;
import io.moraine.format.merge.Isolation;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.encoding.Hash;
import io.moraine.versionstore.ref.Ref;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;

/**
 * Garbage collection without retention or grace. Tags keep some of the past, and the rest expires.
 */
record Sweeps(World world, Dice dice) {
  private static final GcOptions ALL_OUT =
      new GcOptions(new Retention(Duration.ZERO, Map.of()), Duration.ZERO, false, false);

  void collect() {
    Catalog catalog = world.lake.catalog();
    Set<String> own = world.branches().stream().map(world::ref).collect(Collectors.toSet());
    for (Ref ref :
        catalog.refs().list(Access.ALL, Set.of(Ref.Kind.values()), "", Paging.ALL).items()) {
      if (!own.contains(ref.name().value()) && !ref.name().value().equals("main")) {
        catalog.refs().delete(Set.of(ref.kind()), ref.name().value(), null, TestLake.CALLER);
      }
    }
    List<State> kept = new ArrayList<>(world.branches().stream().map(world::head).toList());
    int percent = dice.oneOf(List.of(0, 30, 70));
    for (State state : world.states()) {
      if (dice.chance(percent)
          && !catalog.revisions().fence().isExpired(Hash.parse(state.commit()))) {
        catalog
            .refs()
            .create(
                Ref.Kind.TAG, world.ref("tag-" + world.next()), state.commit(), TestLake.CALLER);
        kept.add(state);
      }
    }
    world.tell("all", "collect garbage, keeping " + kept);
    String source = dice.oneOf(world.branches());
    String target = dice.oneOf(world.branches());
    boolean wasMergeable =
        !world.hasCollected
            && hasNoDrop(source)
            && hasNoDrop(target)
            && dryRun(source, target) == MergeOutcome.Status.MERGEABLE;

    GcReport report = catalog.collector().collect(ALL_OUT, JobMonitor.NONE);

    world.hasCollected = true;
    world.compactions.clear();
    world.tally.count(
        report.freed().files() > 0 ? "collection that freed files" : "collection of nothing");
    check(
        !wasMergeable || dryRun(source, target) == MergeOutcome.Status.MERGEABLE,
        "Unmerged changes were collected",
        source + " into " + target);
    checkWhole();
    read(dice.oneOf(kept));
  }

  /** The steps read through a cache, which would hide a file that is gone. */
  void checkWhole() {
    List<String> problems = world.lake.catalog().verifier().verify(JobMonitor.NONE).problems();
    check(problems.isEmpty(), "A retained commit is not whole", problems);
  }

  private void read(State state) {
    for (UUID id : world.tables()) {
      if (state.table(id).isLive()) {
        Table table = world.inspector.open(state.commit(), id);
        world.inspector.checkRows(state.table(id), RowReader.rows(IcebergGenerics.read(table)));
      }
    }
  }

  private boolean hasNoDrop(String branch) {
    return world.tables().stream()
        .noneMatch(
            id ->
                world
                    .head(branch)
                    .ledger(id)
                    .hasAny(Set.of(Kind.DROP, Kind.REVERT, Kind.RESTORE, Kind.RESOLUTION)));
  }

  private MergeOutcome.Status dryRun(String source, String target) {
    return world
        .lake
        .merge(
            MergeOptions.of(world.ref(source)).with(Isolation.SNAPSHOT).asDryRun(),
            world.ref(target))
        .status();
  }
}
