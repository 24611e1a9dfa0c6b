package io.moraine.core.merge;

import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.entry.Name;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.format.merge.Isolation;
import io.moraine.format.merge.Rule;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The table {@code t} on the branches {@code main} and {@code etl}, and what a merge must do. */
abstract class TwoBranches {
  static final Name T = TestLake.name("t");
  static final MergeOptions ETL = MergeOptions.of("etl");

  @TempDir Path folder;
  TestLake lake;
  TestTable main;
  TestTable etl;

  /** How far the catalog's clock is ahead of the system's. */
  volatile Duration ahead = Duration.ZERO;

  final InstantSource clock = () -> Instant.now().plus(ahead);

  @BeforeEach
  void open() {
    lake = new TestLake(folder, clock.withZone(ZoneOffset.UTC));
    main = lake.table("main", "t");
    etl = lake.table("etl", "t");
  }

  @AfterEach
  void close() {
    lake.close();
  }

  /** Creates the table on main, with the ids 1 and 2 in one file of a, and 3 and 4 in one of b. */
  TestTable create(TableShape shape) {
    return lake.create("main", "t", shape).append(a(1), a(2), b(3), b(4));
  }

  void fork() {
    lake.branch("etl", "main");
  }

  void start(TableShape shape) {
    create(shape);
    fork();
  }

  TestTable branch(String name, String from) {
    lake.branch(name, from);
    return lake.table(name, "t");
  }

  static TableShape format(int version) {
    return new TableShape(version, false, true);
  }

  static Row a(long id) {
    return row(id, "a", "old");
  }

  static Row b(long id) {
    return row(id, "b", "old");
  }

  static Row c(long id) {
    return row(id, "c", "old");
  }

  static Row updated(Row row) {
    return row.withValue("new");
  }

  static List<Long> idsOf(TestTable table) {
    return table.storedRows().stream().map(stored -> stored.row().id()).toList();
  }

  static String fileOf(TestTable table, long id) {
    return table.storedRows().stream()
        .filter(stored -> stored.row().id() == id)
        .findFirst()
        .orElseThrow()
        .file()
        .location();
  }

  static MergeOutcome landed(MergeOutcome outcome) {
    assertThat(outcome.conflicts()).isEmpty();
    assertThat(outcome.status()).isEqualTo(MergeOutcome.Status.MERGED);
    return outcome;
  }

  MergeOutcome merge() {
    return merge("etl", "main");
  }

  MergeOutcome merge(MergeOptions options) {
    return landed(lake.merge(options, "main"));
  }

  MergeOutcome merge(String source, String target) {
    return landed(lake.merge(source, target));
  }

  /** Merges each branch into the other as they stand now, and expects the same rows of both. */
  void assertMergesBothWays(Row... rows) {
    assertMergesBothWays(Isolation.PARTITION, rows);
  }

  void assertMergesBothWays(Isolation level, Row... rows) {
    String before = lake.head("main");
    merge(ETL.with(level));
    landed(lake.merge(MergeOptions.of(before).with(level), "etl"));
    assertThat(main.rows()).as("main").containsExactlyInAnyOrder(rows);
    assertThat(etl.rows()).as("etl").containsExactlyInAnyOrder(rows);
  }

  /** Expects one conflict between the two branches' last commits, whichever is the target. */
  void assertConflictsBothWays(Rule rule, String... named) {
    assertConflict(ETL, rule, named);
    assertBetween(refused("etl", () -> lake.merge("main", "etl"), rule, named), "etl", "main");
  }

  void assertConflict(MergeOptions options, Rule rule, String... named) {
    assertBetween(refused(options, rule, named), "main", "etl");
  }

  void assertBetween(MergeConflict conflict, String ours, String theirs) {
    assertThat(conflict.ours()).as("the target's commit").hasToString(lake.head(ours));
    assertThat(conflict.theirs()).as("the source's commit").hasToString(lake.head(theirs));
  }

  MergeConflict refused(MergeOptions options, Rule rule, String... named) {
    return refused("main", () -> lake.merge(options, "main"), rule, named);
  }

  /** Expects exactly one conflict, and that neither the branch nor the warehouse has changed. */
  MergeConflict refused(
      String target, Supplier<MergeOutcome> operation, Rule rule, String... named) {
    String head = lake.head(target);
    Set<Path> files = warehouseFiles();

    MergeOutcome outcome = operation.get();

    assertThat(outcome.conflicts()).extracting(MergeConflict::rule).containsExactly(rule);
    assertThat(outcome.status()).isEqualTo(MergeOutcome.Status.CONFLICTED);
    assertThat(lake.head(target)).isEqualTo(head);
    assertThat(warehouseFiles()).isEqualTo(files);
    MergeConflict conflict = outcome.conflicts().get(0);
    assertThat(conflict.hint()).isNotBlank();
    assertThat(named).allSatisfy(part -> assertThat(conflict.message()).contains(part));
    return conflict;
  }

  MergeOutcome pick(String revision) {
    return lake.catalog().picks().cherryPick(lake.on("main"), MergeOptions.of(revision));
  }

  MergeOutcome revert(String revision) {
    return lake.catalog().picks().revert(lake.on("main"), MergeOptions.of(revision));
  }

  Set<Path> warehouseFiles() {
    return Set.copyOf(TestLake.filesUnder(folder.resolve("warehouse")));
  }
}
