package io.moraine.core.upkeep;

import static io.moraine.core.testing.TestLake.pathOf;

import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.format.compact.CompactOptions;
import io.moraine.format.compact.Compaction;
import io.moraine.format.upkeep.JobMonitor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a branch of its own in a shared lake, for the table {@code t}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class OneTable {
  TestLake lake;
  String branch;

  @BeforeAll
  void openLake(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @AfterAll
  void closeLake() {
    lake.close();
  }

  @BeforeEach
  void newBranch() {
    branch = "b-" + UUID.randomUUID();
    lake.branch(branch, "main");
  }

  TestTable create(TableShape shape) {
    return lake.create(branch, "t", shape);
  }

  /** Two files in each of the partitions a and b, with the ids 1 to 8. */
  TestTable filled(TableShape shape) {
    return create(shape)
        .fastAppend(rows("a", 1, 2))
        .fastAppend(rows("b", 3, 4))
        .fastAppend(rows("a", 5, 6))
        .fastAppend(rows("b", 7, 8));
  }

  static Row[] rows(String part, long... ids) {
    return Arrays.stream(ids).mapToObj(id -> Row.row(id, part, "v" + id)).toArray(Row[]::new);
  }

  static List<Long> idsOf(TestTable table) {
    return table.rows().stream().map(Row::id).toList();
  }

  CompactResult compact(CompactOptions options, JobMonitor monitor) {
    return lake.catalog().upkeep().compact(lake.on(branch), TestLake.name("t"), options, monitor);
  }

  CompactResult compact() {
    return compact(CompactOptions.DEFAULT, JobMonitor.NONE);
  }

  /** Lets something happen when the files are rewritten, and before they are committed. */
  CompactResult compactBeside(CompactOptions options, Runnable meanwhile) {
    AtomicBoolean hasRun = new AtomicBoolean();
    return compact(
        options,
        (phase, done, total) -> {
          if (phase.equals(Compaction.COMMITTING) && !hasRun.getAndSet(true)) {
            meanwhile.run();
          }
        });
  }

  CompactResult compactBeside(Runnable meanwhile) {
    return compactBeside(CompactOptions.DEFAULT, meanwhile);
  }

  MergeOutcome revert(String commit) {
    return lake.catalog().picks().revert(lake.on(branch), MergeOptions.of(commit));
  }

  /** The names of all files in the table's folder. */
  static List<String> filesOnDisk(TestTable table) {
    return filesIn(pathOf(table.metadata().location()));
  }

  static List<String> filesIn(Path folder) {
    return TestLake.filesUnder(folder).stream().map(file -> file.getFileName().toString()).toList();
  }

  static List<String> compactedOnDisk(TestTable table) {
    return filesOnDisk(table).stream().filter(name -> name.contains("-c1-")).toList();
  }
}
