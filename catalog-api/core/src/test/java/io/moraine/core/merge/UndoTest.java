package io.moraine.core.merge;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.WriteMode.COPY_ON_WRITE;
import static io.moraine.core.testing.WriteMode.MERGE_ON_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.testing.StoredRow;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.merge.Rule;
import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Revert and restore. */
class UndoTest extends TwoBranches {
  @ParameterizedTest
  @CsvSource({"1,COPY_ON_WRITE", "2,MERGE_ON_READ", "3,COPY_ON_WRITE", "3,MERGE_ON_READ"})
  void aRevertKeepsWhatCameLater(int version, WriteMode mode) {
    create(format(version)).delete(mode, ids(2));
    StoredRow original = main.storedRows().get(0);
    main.update(mode, ids(1), TwoBranches::updated).append(a(5));

    landed(revert("main~1"));

    assertThat(main.rows()).containsExactly(a(1), b(3), b(4), a(5));
    StoredRow back = main.storedRows().get(0);
    assertThat(back.rowId()).isEqualTo(original.rowId());
    assertThat(back.file().dataSequenceNumber()).isEqualTo(original.file().dataSequenceNumber());
  }

  @Test
  void aRevertDropsNoColumnThatWasWrittenLater() {
    create(format(2)).addColumn("note", Types.StringType.get());
    String added = lake.head("main");
    main.append(a(5).with("note", "later"));

    assertThat(revert(added).conflicts())
        .extracting(MergeConflict::rule)
        .containsExactly(Rule.SCHEMA);

    landed(revert("main"));
    landed(revert(added));
    assertThat(main.metadata().schema().findField("note")).isNull();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aFileComesBackWithItsDeletes(int version) {
    create(format(version)).delete(MERGE_ON_READ, ids(2)).delete(COPY_ON_WRITE, ids(1));
    String commit = lake.head("main");
    main.maintenance().dropDanglingDeletes();

    landed(revert(commit));

    assertThat(idsOf(main)).containsExactly(1L, 3L, 4L);
  }

  @Test
  void aMergeIsRevertedInAllItsTablesAndBroughtBack() {
    start(TableShape.V2);
    etl.append(c(5)).delete(COPY_ON_WRITE, ids(1)).set("owner", "one");
    lake.create("etl", "u", TableShape.V2);
    main.append(c(6));
    String merge = merge().head().toString();
    main.append(c(7));

    landed(revert(merge));
    assertThat(idsOf(main)).containsExactly(1L, 2L, 3L, 4L, 6L, 7L);
    assertThat(main.metadata().properties()).doesNotContainKey("owner");
    assertThat(lake.exists("main", "u")).isFalse();
    assertThat(revert(merge).status()).isEqualTo(MergeOutcome.Status.ALREADY_MERGED);

    landed(revert("main"));
    assertThat(idsOf(main)).containsExactly(2L, 3L, 4L, 5L, 6L, 7L);
    assertThat(lake.exists("main", "u")).isTrue();
  }

  @Test
  void aRevertMergesLikeAnyChange() {
    create(TableShape.V2).delete(MERGE_ON_READ, ids(1));
    fork();
    landed(revert("main"));
    etl.append(c(5));

    assertMergesBothWays(a(1), a(2), b(3), b(4), c(5));
  }

  @Test
  void rowsThatWereSinceCompactedCannotBeReverted() {
    String file = fileOf(create(TableShape.V2).append(a(5)), 5);
    main.compact();

    assertBetween(refusedRevert("main~1", Rule.FILE, file, "compacted"), "main", "main~1");
  }

  @Test
  void equalityDeletesCannotBeReverted() {
    create(TableShape.V2).upsert(updated(a(1))).append(c(5));

    refusedRevert("main~1", Rule.EQUALITY);
  }

  @Test
  void aRevertDoesNotNarrowAType() {
    create(TableShape.V2)
        .addColumn("n", Types.IntegerType.get())
        .iceberg()
        .updateSchema()
        .updateColumn("n", Types.LongType.get())
        .commit();

    refusedRevert("main", Rule.SCHEMA, "column n ", "narrower");
  }

  @ParameterizedTest
  @EnumSource(names = {"COPY_ON_WRITE", "MERGE_ON_READ"})
  void aRevertDoesNotRepeatAKey(WriteMode mode) {
    create(TableShape.V2.keyed()).delete(mode, ids(1)).append(c(1));

    assertBetween(refusedRevert("main~1", Rule.KEY, "id=1"), "main", "main~1");
  }

  @Test
  void aDroppedColumnComesBackUnlessItsValuesWereRewrittenAway() {
    create(TableShape.V2).addColumn("n", Types.IntegerType.get()).append(c(5).with("n", 1));
    main.iceberg().updateSchema().deleteColumn("n").commit();
    landed(revert("main"));
    assertThat(main.rows()).contains(c(5).with("n", 1));

    main.iceberg().updateSchema().deleteColumn("n").commit();
    main.compact();
    assertBetween(refusedRevert("main~1", Rule.SCHEMA, "column n "), "main", "main~1");
  }

  @Test
  void revertingAnAppendIsNoWriteThatALaterKeyMustHold() {
    create(TableShape.V2).append(c(5));
    main.iceberg()
        .updateSchema()
        .allowIncompatibleChanges()
        .requireColumn("value")
        .setIdentifierFields("id")
        .commit();

    landed(revert("main~1"));

    assertThat(idsOf(main)).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void aDropAndARenameAreReverted() {
    create(TableShape.V2);
    lake.rename("main", "t", "u");
    lake.drop("main", "u");

    landed(revert("main"));
    landed(revert("main~2"));

    assertThat(idsOf(main)).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void aTableThatWasSinceWrittenIsNotUncreated() {
    create(TableShape.V2);

    assertBetween(refusedRevert("main~1", Rule.DROPPED), "main", "main~1");
  }

  @Test
  void onlyTheBranchsOwnCommitsAreReverted() {
    start(TableShape.V2);
    etl.append(c(5));

    assertThatThrownBy(() -> revert("etl"))
        .isInstanceOf(CatalogException.class)
        .hasMessageContaining("not in the history");
  }

  @Test
  void aRestoreIsANewCommitThatLowersNoCounter() {
    start(TableShape.V3);
    TableMetadata later =
        main.addColumn("n", Types.IntegerType.get()).append(c(5)).compact().metadata();
    String head = lake.head("main");

    landed(restore("etl"));

    assertThat(lake.head("main~1")).isEqualTo(head);
    assertThat(main.rows()).isEqualTo(etl.rows());
    assertThat(main.metadata().schema().columns()).hasSize(3);
    assertThat(main.metadata().lastSequenceNumber()).isEqualTo(later.lastSequenceNumber());
    assertThat(main.metadata().nextRowId()).isEqualTo(later.nextRowId());
    assertThat(main.metadata().snapshotLog()).containsAll(later.snapshotLog());
  }

  @Test
  void aDroppedTableIsRestoredWithItsNamespace() {
    start(TableShape.V2);
    lake.drop("main", "t");
    lake.catalog().namespaces().drop(lake.on("main"), T.parent());

    landed(restore("etl"));

    assertThat(idsOf(main.append(c(5)))).containsExactly(1L, 2L, 3L, 4L, 5L);
  }

  @Test
  void aRestoreNeedsTheTableAtThatRevision() {
    fork();
    create(TableShape.V2);

    assertThatThrownBy(() -> restore("etl"))
        .isInstanceOf(CatalogException.class)
        .hasMessageContaining("db.t");
  }

  @Test
  void restoringAllUndoesRenamesAndDropsWhatCameLater() {
    start(TableShape.V2);
    main.append(c(5));
    lake.rename("main", "t", "u");
    lake.create("main", "t", TableShape.V2);

    landed(lake.catalog().restores().restoreAll(lake.on("main"), ETL));

    assertThat(idsOf(main)).containsExactly(1L, 2L, 3L, 4L);
    assertThat(lake.exists("main", "u")).isFalse();
  }

  private MergeOutcome restore(String from) {
    return lake.catalog().restores().restore(lake.on("main"), MergeOptions.of(from), List.of(T));
  }

  private MergeConflict refusedRevert(String revision, Rule rule, String... named) {
    return refused("main", () -> revert(revision), rule, named);
  }
}
