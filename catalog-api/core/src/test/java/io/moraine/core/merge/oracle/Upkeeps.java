package io.moraine.core.merge.oracle;

import static java.util.Objects.requireNonNullElse;

import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.core.upkeep.CompactResult;
import io.moraine.core.upkeep.Upkeep;
import io.moraine.core.write.WriteContext;
import io.moraine.format.compact.CompactOptions;
import io.moraine.format.compact.CompactOptions.Strategy;
import io.moraine.format.compact.Compaction;
import io.moraine.format.expire.ExpireOptions;
import io.moraine.format.upkeep.JobMonitor;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** The catalog's own compaction and expiry, with random options. */
final class Upkeeps {
  private final Edit edit;
  private final Dice dice;
  private final World world;
  private final Upkeep upkeep;

  Upkeeps(Edit edit) {
    this.edit = edit;
    dice = edit.dice;
    world = edit.world;
    upkeep = world.lake.catalog().upkeep();
  }

  /** Now and then another step of the same branch comes between the rewrite and its commit. */
  void compact(Runnable otherStep) {
    Strategy strategy = dice.early(List.of(Strategy.values()));
    CompactOptions options =
        new CompactOptions(
            strategy,
            strategy == Strategy.BINPACK ? List.of() : List.of("value", "id"),
            dice.chance(35) ? "part = '%s'".formatted(dice.oneOf(Fact.PARTS)) : null,
            null,
            dice.chance(25),
            false);
    boolean isRaced = dice.chance(40);
    edit.tell("compact in the catalog: %s", options);
    AtomicReference<Edit> landing = new AtomicReference<>();
    List<String> lineage = new ArrayList<>();
    JobMonitor monitor =
        (phase, done, total) -> {
          if (phase.equals(Compaction.COMMITTING) && landing.get() == null) {
            if (isRaced) {
              otherStep.run();
            }
            landing.set(new Edit(world, dice, edit.branch, edit.id));
            landing.get().tell("commit the catalog's compaction");
            lineage.addAll(lineageOf(landing.get().table));
          }
        };
    try {
      run(options, monitor);
    } catch (CatalogException e) {
      if (!isRaced
          || (e.code() != ErrorCode.COMMIT_CONFLICT && e.code() != ErrorCode.TABLE_NOT_FOUND)) {
        throw e;
      }
      world.tally.count("catalog's compaction overtaken");
      Violation.check(!world.hasMoved(edit.branch), "A refused compaction committed", e);
      return;
    }
    Edit landed = requireNonNullElse(landing.get(), edit);
    if (world.hasMoved(edit.branch)) {
      world.tally.count("catalog's compaction landed" + (isRaced ? " after another step" : ""));
    }
    landed.touches(Fact.PARTS).done(Kind.COMPACT);
    Violation.check(
        lineageOf(landed.table).containsAll(lineage), "A compaction changed row lineage", lineage);
    if (!isRaced) {
      CompactResult again =
          run(
              new CompactOptions(strategy, options.columns(), options.where(), null, false, true),
              JobMonitor.NONE);
      // Rows that moved to another spec may lie beside files that the filter left out.
      Violation.check(
          (options.rewriteAll() && options.where() != null)
              || (again.rewrittenFiles() + again.removedDeleteFiles() == 0
                  && again.manifestsAfter() == again.manifestsBefore()),
          "A second compaction finds work",
          again);
    }
  }

  void expire() {
    int kept = dice.between(1, 2);
    edit.tell("expire in the catalog all snapshots but %d", kept);
    upkeep.expire(context(), name(), new ExpireOptions(Duration.ZERO, kept, false));
    Violation.check(
        edit.table.metadata().snapshots().size() <= kept, "An expiry left snapshots", kept);
    edit.done(Kind.EXPIRE);
  }

  private CompactResult run(CompactOptions options, JobMonitor monitor) {
    return upkeep.compact(context(), name(), options, monitor);
  }

  private WriteContext context() {
    return world.lake.on(world.ref(edit.branch));
  }

  private Name name() {
    return TestLake.name(edit.before.name());
  }

  private static List<String> lineageOf(TestTable table) {
    return table == null || table.metadata().formatVersion() < 3
        ? List.of()
        : table.storedRows().stream()
            .filter(row -> row.rowId() != null)
            .map(row -> row.row().value() + " " + row.rowId() + " " + row.updatedAt())
            .toList();
  }
}
