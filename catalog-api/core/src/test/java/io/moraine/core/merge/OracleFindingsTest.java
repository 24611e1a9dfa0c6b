package io.moraine.core.merge;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.merge.MergeOutcome.Status;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.merge.Rule;
import java.nio.file.Path;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Random histories that once went wrong, cut down to their cause. */
class OracleFindingsTest {
  private TestLake lake;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void timeTravelFindsNoRowsAfterRestoringATableWithoutSnapshots() {
    TestTable main = lake.create("main", "t", TableShape.V2);
    String empty = lake.head("main");
    main.append(row(1, "a", "x"));

    lake.catalog().restores().restoreAll(lake.on("main"), MergeOptions.of(empty));

    assertThat(SnapshotUtil.nullableSnapshotIdAsOfTime(main.iceberg(), Long.MAX_VALUE)).isNull();
  }

  @Test
  void aRevertThatWasRolledBackCanBeMadeAgain() {
    TestTable main =
        lake.create("main", "t", TableShape.V2).append(row(1, "a", "x")).append(row(2, "a", "x"));
    MergeOptions append = MergeOptions.of(lake.head("main"));
    long appended = main.snapshotId();
    lake.catalog().picks().revert(lake.on("main"), append);
    main.rollbackTo(appended);

    lake.catalog().picks().revert(lake.on("main"), append);

    assertThat(main.rows()).containsExactly(row(1, "a", "x"));
  }

  @Test
  void aSpecThatRepeatsAFieldIdIsRefused() {
    TestTable main =
        lake.create("main", "t", TableShape.V1)
            .replace(TableShape.V1.unpartitioned(), row(1, "a", "x"))
            .upgradeTo(2);

    assertThatThrownBy(() -> main.iceberg().updateSpec().addField("part").commit())
        .hasMessageContaining("one id to two fields");

    assertThat(main.append(row(2, "a", "x")).rows()).hasSize(2);
  }

  @Test
  void aRevertOfTheirsBringsBackNoRowIdsThatMayBeTaken() {
    TestTable main = lake.create("main", "t", TableShape.V3).append(row(1, "a", "x"));
    lake.branch("etl", "main");
    lake.table("etl", "t").append(row(2, "c", "x"));
    main.append(row(3, "a", "x")).compact();
    lake.merge(MergeOptions.of("etl").resolving(TestLake.name("t"), MergeSide.THEIRS), "main");

    assertThat(lake.catalog().picks().revert(lake.on("main"), MergeOptions.of("main")).conflicts())
        .extracting(MergeConflict::rule)
        .containsExactly(Rule.ROW_LINEAGE);
  }

  @Test
  void undoingAPartitionFieldLeavesAV1TableAbleToGainAnother() {
    TestTable main = lake.create("main", "t", TableShape.V1).append(row(1, "a", "x"));
    main.iceberg().updateSpec().addField("id").commit();

    assertThat(lake.catalog().picks().revert(lake.on("main"), MergeOptions.of("main")).conflicts())
        .extracting(MergeConflict::rule)
        .containsExactly(Rule.PARTITIONING);
    lake.catalog().restores().restoreAll(lake.on("main"), MergeOptions.of("main~1"));
    main.iceberg().updateSpec().addField(Expressions.bucket("id", 2)).commit();

    assertThat(main.metadata().spec().fields())
        .extracting(PartitionField::name)
        .containsExactly("part", "id_bucket_2");
  }

  @Test
  void theirsSettlesARowLineageConflictThoughTheTargetHasNothingToDiscard() {
    TestTable etl =
        withTwoRowIdsForOneRow().update(WriteMode.COPY_ON_WRITE, ids(2), row -> row.withValue("y"));
    assertThat(lake.merge("etl", "main").conflicts())
        .extracting(MergeConflict::rule)
        .containsExactly(Rule.ROW_LINEAGE);

    lake.merge(MergeOptions.of("etl").resolving(TestLake.name("t"), MergeSide.THEIRS), "main");

    assertThat(lake.table("main", "t").rows()).isEqualTo(etl.rows());
  }

  @Test
  void aDynamicOverwriteCarriesNoRowIds() {
    withTwoRowIdsForOneRow().overwritePartitions(row(3, "b", "y"));

    assertThat(lake.merge("etl", "main").status()).isEqualTo(Status.MERGED);
    assertThat(lake.table("main", "t").rows()).containsExactly(row(1, "a", "x"), row(3, "b", "y"));
  }

  @ParameterizedTest
  @EnumSource(WriteMode.class)
  void aPickDoesNotReuseAKeyThatASkippedCommitSetFree(WriteMode mode) {
    lake.create("main", "t", TableShape.V2.keyed()).append(row(1, "a", "x"), row(2, "a", "x"));
    lake.branch("etl", "main");
    lake.table("etl", "t").delete(mode, ids(1)).append(row(1, "b", "y"));

    MergeOutcome outcome =
        lake.catalog().picks().cherryPick(lake.on("main"), MergeOptions.of("etl"));

    assertThat(outcome.conflicts()).extracting(MergeConflict::rule).containsExactly(Rule.KEY);
  }

  @Test
  void aPickedColumnOrNameThatItsOriginTookBackStaysGone() {
    TestTable main = lake.create("main", "t", TableShape.V2);
    lake.branch("etl", "main");
    main.set("owner", "sales");
    lake.table("etl", "t").set("tier", "gold").addColumn("note", Types.StringType.get());
    lake.catalog().picks().cherryPick(lake.on("main"), MergeOptions.of("etl"));
    lake.rename("etl", "t", "u");
    lake.catalog().picks().cherryPick(lake.on("main"), MergeOptions.of("etl"));
    lake.rename("etl", "u", "t");
    lake.table("etl", "t").iceberg().updateSchema().deleteColumn("note").commit();

    lake.merge("etl", "main");

    assertThat(main.metadata().schema().findField("note")).isNull();
    assertThat(main.metadata().properties()).containsKeys("owner", "tier");
  }

  @Test
  void aCompactionDoesNotRepeatAnEqualityDeleteThatTheTargetRolledBack() {
    TestTable main =
        lake.create("main", "t", TableShape.V2).append(row(1, "a", "x"), row(2, "a", "x"));
    long whole = main.snapshotId();
    main.equalityDeleteIds(1);
    lake.branch("etl", "main");
    lake.table("etl", "t").compact();
    main.rollbackTo(whole);

    assertThat(lake.merge("etl", "main").status()).isEqualTo(Status.MERGED);
    assertThat(main.rows()).containsExactly(row(1, "a", "x"), row(2, "a", "x"));
  }

  @Test
  void aPickLeavesOutTheSnapshotsOfAnEarlierCommitAndItsRevert() {
    TestTable main = lake.create("main", "t", TableShape.V2).append(row(1, "a", "x"));
    long before = main.snapshotId();
    lake.branch("etl", "main");
    TestTable etl = lake.table("etl", "t").append(row(2, "a", "x"));
    lake.catalog().picks().revert(lake.on("etl"), MergeOptions.of("etl"));
    etl.set("tier", "gold");

    lake.catalog().picks().cherryPick(lake.on("main"), MergeOptions.of("etl"));

    assertThat(main.metadata().properties()).containsKey("tier");
    assertThat(main.snapshotId()).isEqualTo(before);
  }

  /** Returns the table on etl, whose row 2 got another row id when it was replayed on main. */
  private TestTable withTwoRowIdsForOneRow() {
    TestTable main = lake.create("main", "t", TableShape.V3);
    lake.branch("etl", "main");
    main.append(row(1, "a", "x"));
    TestTable etl = lake.table("etl", "t").append(row(2, "b", "x"));
    lake.merge("etl", "main");
    lake.merge("main", "etl");
    return etl;
  }
}
