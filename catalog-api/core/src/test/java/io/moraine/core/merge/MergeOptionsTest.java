package io.moraine.core.merge;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.WriteMode.COPY_ON_WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.format.merge.Rule;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the caller can declare or decide, and dry runs. */
class MergeOptionsTest extends TwoBranches {
  @Test
  void replacesConflictsWithUnseenRowsThere() {
    start(TableShape.V2);
    etl.overwrite("c", c(5));
    main.overwrite("c", c(6));

    assertConflict(ETL.replacing(T, "part = 'c'"), Rule.REPLACES, "part=c", fileOf(main, 6));
    assertConflict(ETL.replacing(T, null), Rule.REPLACES, "part=c");
    assertConflict(ETL.replacing(T, "id >= 6"), Rule.REPLACES, "part=c");
  }

  @Test
  void replacesAllowsRowsElsewhereDeletesAndCompactions() {
    start(TableShape.V2);
    etl.append(c(5));
    main.delete(COPY_ON_WRITE, ids(1)).compact().append(b(9));

    merge(ETL.replacing(T, "part = 'c'").replacing(T, "id < 9"));

    assertThat(idsOf(main)).containsExactly(2L, 3L, 4L, 5L, 9L);
  }

  @Test
  void warnsOfAnEmptyPartitionThatBothFilled() {
    start(TableShape.V2);
    etl.append(a(5), c(6));
    main.append(a(7), c(8));

    assertThat(merge().warnings())
        .singleElement()
        .asString()
        .contains("db.t", "part=c", "--replaces")
        .doesNotContain("part=a");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rows", "schema", "drop"})
  void requireUnchangedConflictsWhenAnInputMoved(String change) {
    start(TableShape.V2);
    lake.create("etl", "report", TableShape.V2);
    switch (change) {
      case "rows" -> main.append(c(5));
      case "schema" -> main.addColumn("n", Types.IntegerType.get());
      default -> lake.drop("main", "t");
    }

    MergeConflict conflict = refused(ETL.requiringUnchanged(T), Rule.REQUIRE_UNCHANGED);

    assertThat(conflict.name()).isEqualTo(T);
    assertThat(conflict.ours()).hasToString(lake.head("main"));
  }

  @Test
  void requireUnchangedAllowsUpkeep() {
    start(TableShape.V2);
    lake.create("etl", "report", TableShape.V2);
    main.compact().maintenance().expireAllBut(1);

    merge(ETL.requiringUnchanged(T));

    assertThat(lake.exists("main", "report")).isTrue();
  }

  @Test
  void anOptionThatNamesNoTableIsAnError() {
    start(TableShape.V2);
    etl.append(c(5));
    Name typo = TestLake.name("typo");

    assertThat(
            List.of(
                ETL.replacing(typo, null),
                ETL.requiringUnchanged(typo),
                ETL.resolving(typo, MergeSide.OURS)))
        .allSatisfy(
            options ->
                assertThatThrownBy(() -> merge(options))
                    .isInstanceOf(CatalogException.class)
                    .hasMessageContaining("db.typo"));
  }

  @ParameterizedTest
  @EnumSource
  void aSideIsTakenWholeAndNoCounterFalls(MergeSide side) {
    start(TableShape.V1);
    TestTable kept = side == MergeSide.OURS ? main : etl;
    TestTable lost = side == MergeSide.OURS ? etl : main;
    String loser = side == MergeSide.OURS ? "etl" : "main";
    kept.delete(COPY_ON_WRITE, ids(1));
    lost.upgradeTo(3).addColumn("n", Types.IntegerType.get()).delete(COPY_ON_WRITE, ids(2));
    TableMetadata higher = lost.metadata();
    List<String> commits =
        List.of(lake.head(loser), lake.head(loser + "~1"), lake.head(loser + "~2"));

    MergeStep step = merge(ETL.resolving(T, side)).steps().get(0);

    assertThat(step.action().name()).isEqualTo(side.name());
    assertThat(step.discarded())
        .extracting(change -> change.commit().toString())
        .isEqualTo(commits);
    TableMetadata merged = lake.table(lake.head("main"), "t").metadata();
    assertThat(merged.schema().columns()).hasSize(3);
    assertThat(merged.formatVersion()).isEqualTo(3);
    assertThat(merged.lastColumnId()).isEqualTo(4);
    assertThat(merged.lastSequenceNumber()).isEqualTo(higher.lastSequenceNumber());
    assertThat(merged.nextRowId()).isEqualTo(higher.nextRowId());
    assertThat(idsOf(main.append(c(5)))).containsExactly(2L, 3L, 4L, 5L);
    merge("main", "etl");
    assertThat(etl.rows()).isEqualTo(main.rows());
  }

  @Test
  void whatWasBuiltOnADiscardedChangeDoesNotMerge() {
    start(TableShape.V2);
    etl.append(c(5));
    main.append(c(6));
    merge(ETL.resolving(T, MergeSide.OURS));
    etl.append(c(7));

    assertConflict(ETL, Rule.RESOLVED, "--ours");
  }

  @Test
  void aBranchFromBeforeAResolutionMergesWithWhatWasKept() {
    start(TableShape.V2);
    branch("late", "main").append(c(7));
    etl.append(c(5));
    main.append(c(6));
    merge(ETL.resolving(T, MergeSide.THEIRS));

    merge("late", "main");

    assertThat(idsOf(main)).containsExactly(1L, 2L, 3L, 4L, 5L, 7L);
  }

  @Test
  void aDryRunTellsEachTablesFateAndLeavesNoFile() {
    lake.create("main", "u", TableShape.V2);
    start(TableShape.V2);
    etl.append(c(5)).delete(COPY_ON_WRITE, ids(1));
    lake.table("etl", "u").append(c(5));
    lake.create("etl", "w", TableShape.V2);
    main.append(c(6));
    String head = lake.head("main");
    Set<Path> files = warehouseFiles();

    MergeOutcome outcome = lake.merge(ETL.asDryRun(), "main");

    assertThat(outcome.status()).isEqualTo(MergeOutcome.Status.MERGEABLE);
    assertThat(outcome.steps())
        .extracting(MergeStep::action)
        .containsExactly(MergeStep.Action.REPLAYED, MergeStep.Action.TAKEN, MergeStep.Action.ADDED);
    assertThat(lake.head("main")).isEqualTo(head);
    assertThat(warehouseFiles()).isEqualTo(files);
  }

  @Test
  void oneTablesConflictKeepsTheOthersReplayOut() {
    lake.create("main", "u", TableShape.V2);
    start(TableShape.V2);
    etl.append(c(5));
    main.append(c(6));
    lake.table("etl", "u").set("owner", "one");
    lake.table("main", "u").set("owner", "other");

    assertThat(refused(ETL, Rule.PROPERTY).name()).isEqualTo(TestLake.name("u"));
  }
}
