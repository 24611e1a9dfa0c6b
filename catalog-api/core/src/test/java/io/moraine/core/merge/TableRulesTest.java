package io.moraine.core.merge;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.WriteMode.MERGE_ON_READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.testing.StoredRow;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestTable;
import io.moraine.format.merge.Isolation;
import io.moraine.format.merge.Rule;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** All that a table has besides rows and columns: layout, properties, format, history and refs. */
class TableRulesTest extends TwoBranches {
  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void specsWithCollidingIdsAreRemapped(int version) {
    start(format(version));
    main.iceberg().updateSpec().addField(Expressions.bucket("id", 4)).commit();
    main.append(c(5)).iceberg().updateSpec().removeField("id_bucket_4").commit();
    etl.iceberg().updateSpec().addField("value").commit();
    etl.append(c(6), c(7), updated(c(8)))
        .delete(MERGE_ON_READ, ids(6))
        .append(c(9))
        .equalityDelete(c(9));
    assertThat(etl.metadata().spec().specId()).isEqualTo(1);

    assertMergesBothWays(Isolation.SNAPSHOT, a(1), a(2), b(3), b(4), c(5), c(7), updated(c(8)));
    assertThat(main.metadata().spec().specId()).isEqualTo(2);
    assertThat(main.metadata().spec().fields())
        .extracting(PartitionField::fieldId)
        .containsExactly(1000, 1002);
    assertThat(
            lake.reader().read(main.iceberg().newScan().filter(Expressions.equal("value", "new"))))
        .extracting(StoredRow::row)
        .containsExactly(updated(c(8)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aNewSpecMergesWithWritesUnderTheOldOne(int version) {
    start(format(version));
    etl.iceberg().updateSpec().removeField("part").addField("value").commit();
    etl.append(c(5));
    main.append(c(6));

    assertMergesBothWays(a(1), a(2), b(3), b(4), c(5), c(6));
    assertThat(main.metadata().spec()).isEqualTo(etl.metadata().spec());
  }

  @Test
  void aWidenedPartitionColumnKeepsItsPartitions() {
    lake.create("main", "t", TableShape.V2)
        .addColumn("n", Types.IntegerType.get())
        .iceberg()
        .updateSpec()
        .addField("n")
        .commit();
    main.append(a(1).with("n", 1), a(2).with("n", 1));
    fork();
    etl.delete(MERGE_ON_READ, ids(1)).append(b(3).with("n", 1));
    main.iceberg().updateSchema().updateColumn("n", Types.LongType.get()).commit();
    main.append(b(4).with("n", 1));

    assertMergesBothWays(a(2).with("n", 1), b(3).with("n", 1), b(4).with("n", 1));
  }

  @Test
  void twoNewDefaultSpecs() {
    start(TableShape.V2);
    etl.iceberg().updateSpec().addField("value").commit();
    main.iceberg().updateSpec().addField("id").commit();

    assertConflictsBothWays(Rule.PARTITIONING, "value", "id");
  }

  @Test
  void divergingV1Specs() {
    start(TableShape.V1);
    etl.iceberg().updateSpec().addField("value").commit();
    main.iceberg().updateSpec().addField("id").commit();

    assertConflictsBothWays(Rule.PARTITIONING, "format v1");
  }

  @Test
  void differentSpecsCountAsOverlap() {
    start(TableShape.V2);
    etl.update(MERGE_ON_READ, ids(1), TwoBranches::updated);
    main.iceberg().updateSpec().addField("value").commit();
    main.append(c(5));

    assertConflictsBothWays(Rule.PARTITION_ISOLATION, "part=a");
  }

  @Test
  void sortOrdersWithCollidingIdsAreRemapped() {
    start(TableShape.V2);
    main.iceberg().replaceSortOrder().desc("value").commit();
    main.iceberg().replaceSortOrder().commit();
    etl.iceberg().replaceSortOrder().asc("id").commit();
    etl.append(c(5));

    merge();

    assertThat(main.metadata().sortOrder().sameOrder(etl.metadata().sortOrder())).isTrue();
    assertThat(main.metadata().defaultSortOrderId()).isEqualTo(2);
    assertThat(main.storedRows().get(4).file().sortOrderId()).isEqualTo(2);
  }

  @Test
  void twoNewSortOrders() {
    start(TableShape.V2);
    main.iceberg().replaceSortOrder().desc("value").commit();
    etl.iceberg().replaceSortOrder().asc("id").commit();

    assertConflictsBothWays(Rule.SORT_ORDER, "value", "id");
  }

  @Test
  void propertiesMergeByKey() {
    create(TableShape.V2).set("gone", "1");
    fork();
    etl.set("theirs", "1").set("both", "1").iceberg().updateProperties().remove("gone").commit();
    main.set("ours", "1").set("both", "1");

    merge();

    assertThat(main.metadata().properties())
        .containsKeys("ours", "theirs", "both")
        .doesNotContainKey("gone");
  }

  @Test
  void twoValuesOfOneProperty() {
    start(TableShape.V2);
    etl.set("owner", "one");
    main.set("owner", "other");

    assertConflictsBothWays(Rule.PROPERTY, "owner");
  }

  @ParameterizedTest
  @CsvSource({"1,2", "1,3", "2,3"})
  void theHigherFormatWins(int from, int to) {
    start(format(from));
    etl.upgradeTo(to).delete(MERGE_ON_READ, ids(1)).append(c(5));
    main.append(c(6));

    assertMergesBothWays(a(2), b(3), b(4), c(5), c(6));
    assertThat(main.metadata().formatVersion()).isEqualTo(to);
    assertThat(main.storedRows().stream().map(StoredRow::rowId).filter(Objects::nonNull).distinct())
        .hasSize(to == 3 ? 5 : 0);
  }

  @Test
  void v3AgainstUnseenPositionDeletes() {
    start(TableShape.V2);
    etl.upgradeTo(3);
    main.delete(MERGE_ON_READ, ids(1));

    assertConflictsBothWays(Rule.FORMAT_VERSION, "v3");
  }

  @Test
  void anEncryptedTableIsNotReplayed() {
    start(TableShape.V3);
    etl.append(c(5));
    main.append(c(6)).set(TableProperties.ENCRYPTION_TABLE_KEY, "key");

    assertConflict(ETL, Rule.UNSUPPORTED, "encrypted");
  }

  @Test
  void manifestRewritesAndExpiryAreSkipped() {
    create(TableShape.V2).fastAppend(c(5));
    fork();
    etl.maintenance().rewriteManifests();
    etl.maintenance().expireAllBut(1);
    TableMetadata before = main.delete(MERGE_ON_READ, ids(1)).metadata();

    assertThat(merge(ETL.with(Isolation.TABLE)).steps()).isEmpty();
    assertThat(main.metadata().metadataFileLocation()).isEqualTo(before.metadataFileLocation());
    merge("main", "etl");
    assertThat(idsOf(etl)).containsExactly(2L, 3L, 4L, 5L);
  }

  @Test
  void aReplaceIsTakenOverMereUpkeep() {
    start(TableShape.V2);
    etl.replace(TableShape.V2.unpartitioned(), c(9));
    main.compact();

    assertMergesBothWays(c(9));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aReplaceAgainstAnyChange(boolean changesRows) {
    start(TableShape.V2);
    etl.replace(TableShape.V2, c(9));
    if (changesRows) {
      main.append(a(5));
    } else {
      main.set("owner", "one");
    }

    assertConflictsBothWays(Rule.REPLACED, "replaced the whole table");
  }

  @Test
  void aRollbackCancelsUnmergedChanges() {
    start(TableShape.V2);
    long kept = etl.append(c(5)).snapshotId();
    etl.overwritePartitions(a(6)).rollbackTo(kept).append(c(7));
    main.delete(MERGE_ON_READ, ids(1));

    assertMergesBothWays(a(2), b(3), b(4), c(5), c(7));
  }

  @Test
  void aRollbackPastTheForkIsAnInverseSnapshot() {
    long first = create(TableShape.V2).snapshotId();
    long position = main.delete(MERGE_ON_READ, ids(1)).append(c(5)).snapshotId();
    fork();
    etl.rollbackTo(first);
    main.set("owner", "one");

    merge();

    assertThat(idsOf(main)).containsExactly(1L, 2L, 3L, 4L);
    assertThat(main.metadata().currentSnapshot().parentId()).isEqualTo(position);
  }

  @Test
  void aRollbackPastTheForkAgainstUnseenRows() {
    long first = create(TableShape.V2).snapshotId();
    main.append(c(5));
    fork();
    etl.rollbackTo(first);
    main.append(a(6));

    assertConflictsBothWays(Rule.ROLLBACK, "rolled the table back");
  }

  @Test
  void refsToSharedSnapshotsMergeByName() {
    long shared = create(TableShape.V2).snapshotId();
    main.iceberg().manageSnapshots().createTag("gone", shared).commit();
    fork();
    etl.append(c(5))
        .iceberg()
        .manageSnapshots()
        .createTag("theirs", shared)
        .removeTag("gone")
        .commit();
    main.append(c(6)).iceberg().manageSnapshots().createBranch("ours", shared).commit();

    merge();

    assertThat(main.metadata().refs()).containsOnlyKeys("main", "ours", "theirs");
    assertThat(main.metadata().ref("theirs").snapshotId()).isEqualTo(shared);
  }

  @Test
  void aTagKeepsASharedSnapshotThatTheOtherSideExpired() {
    long shared = create(TableShape.V2).snapshotId();
    fork();
    etl.iceberg().manageSnapshots().createTag("audited", shared).commit();
    main.append(c(5)).maintenance().expireAllBut(1);

    assertMergesBothWays(a(1), a(2), b(3), b(4), c(5));
    assertThat(lake.reader().read(main.iceberg().newScan().useRef("audited"))).hasSize(4);
  }

  @Test
  void bothMovedOneRef() {
    long first = create(TableShape.V2).snapshotId();
    long second = main.append(c(5)).snapshotId();
    fork();
    etl.iceberg().manageSnapshots().createTag("audited", first).commit();
    main.iceberg().manageSnapshots().createTag("audited", second).commit();

    assertConflictsBothWays(Rule.TABLE_REF, "audited");
  }

  @Test
  void aRefToASnapshotThatNeedsReplay() {
    start(TableShape.V2);
    long own = etl.append(c(5)).snapshotId();
    etl.iceberg().manageSnapshots().createTag("audited", own).commit();
    main.append(c(6));

    assertConflict(ETL, Rule.TABLE_REF, "audited", String.valueOf(own));
  }

  @Test
  void statisticsAreDroppedForReplayedSnapshotsOnly() {
    start(TableShape.V2);
    long shared = analyze(etl);
    analyze(etl.append(c(5)));
    long own = analyze(main.append(c(6)));

    merge();

    assertThat(main.metadata().statisticsFiles())
        .extracting(StatisticsFile::snapshotId)
        .containsExactlyInAnyOrder(shared, own);
  }

  private static long analyze(TestTable table) {
    long id = table.snapshotId();
    String location = "%s/metadata/%d.stats".formatted(table.metadata().location(), id);
    table
        .iceberg()
        .updateStatistics()
        .setStatistics(new GenericStatisticsFile(id, location, 9, 9, List.of()))
        .commit();
    return id;
  }
}
