package io.moraine.core.merge;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.WriteMode.COPY_ON_WRITE;
import static io.moraine.core.testing.WriteMode.MERGE_ON_READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.merge.Isolation;
import io.moraine.format.merge.Rule;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which changes of rows merge, at each isolation level, and what the others are told. */
class DataRulesTest extends TwoBranches {
  @Test
  void bothRewroteOneFile() {
    start(TableShape.V2);
    String file = fileOf(main, 1);
    etl.delete(COPY_ON_WRITE, ids(1));
    main.delete(COPY_ON_WRITE, ids(2));

    assertConflictsBothWays(Rule.FILE, file, "rewrote");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void oneRewroteAFileThatTheOtherDeletedFrom(int version) {
    start(format(version));
    String file = fileOf(main, 1);
    etl.delete(COPY_ON_WRITE, ids(1));
    main.delete(MERGE_ON_READ, ids(2));

    assertConflictsBothWays(Rule.FILE, file, "deleted rows from");
  }

  @Test
  void bothAddedOneFile() {
    start(TableShape.V2);
    DataFile file = main.write(c(5)).get(0);
    etl.iceberg().newAppend().appendFile(file).commit();
    main.iceberg().newAppend().appendFile(file).commit();

    assertConflictsBothWays(Rule.FILE, file.location());
  }

  @Test
  void theTargetsCompactionAgainstAnUpdateNamesBothCommits() {
    start(TableShape.V2);
    String file = fileOf(main, 1);
    etl.update(MERGE_ON_READ, ids(1), TwoBranches::updated).append(c(5));
    main.compact().append(c(6));

    MergeConflict conflict = refused(ETL, Rule.FILE, file, "compacted");

    assertBetween(conflict, "main~1", "etl~1");
    assertThat(conflict.name()).isEqualTo(T);
    assertThat(conflict.hint()).contains("again on a fresh branch");
  }

  @Test
  void aConflictingCompactionIsNotSkippedOnceItsOutputIsUsed() {
    start(TableShape.V2);
    String file = fileOf(main, 1);
    etl.compact().delete(MERGE_ON_READ, ids(3));
    main.delete(COPY_ON_WRITE, ids(1));

    assertBetween(refused(ETL, Rule.FILE, file, "compacted"), "main", "etl~1");
  }

  @Test
  void aSkippedCompactionsOutputCannotBeUsedInALaterMerge() {
    start(TableShape.V2);
    etl.compact();
    main.delete(COPY_ON_WRITE, ids(1));
    merge();
    String output = fileOf(etl, 3);
    etl.delete(MERGE_ON_READ, ids(3));

    refused(ETL, Rule.FILE, output);
  }

  @Test
  void bothCompacted() {
    start(TableShape.V3);
    etl.compact();
    main.compact();

    assertMergesBothWays(a(1), a(2), b(3), b(4));
  }

  @ParameterizedTest
  @EnumSource(names = {"MERGE_ON_READ", "POSITIONS_BY_PARTITION"})
  void positionDeletesInOneFileBothStay(WriteMode mode) {
    create(TableShape.V2).append(a(5), a(6), a(7), a(8)).delete(mode, ids(8));
    fork();
    etl.delete(mode, ids(1, 5));
    main.delete(mode, ids(1, 6));

    assertMergesBothWays(a(2), b(3), b(4), a(7));
  }

  @Test
  void anUpdateAndADeleteInOneFile() {
    start(TableShape.V2);
    String file = fileOf(main, 1);
    etl.update(MERGE_ON_READ, ids(1), TwoBranches::updated);
    main.delete(WriteMode.POSITIONS_BY_PARTITION, ids(1));

    assertConflictsBothWays(Rule.ROWS, file);
  }

  @ParameterizedTest
  @CsvSource({"1,COPY_ON_WRITE", "2,MERGE_ON_READ", "3,COPY_ON_WRITE", "3,MERGE_ON_READ"})
  void updatesOfDifferentPartitionsMerge(int version, WriteMode mode) {
    start(format(version));
    etl.update(mode, ids(1), TwoBranches::updated);
    main.update(mode, ids(3), TwoBranches::updated);

    assertMergesBothWays(updated(a(1)), a(2), updated(b(3)), b(4));
  }

  @Test
  void anEqualityDeleteMergesWhereBoundsOrPartitionsRuleOutAMatch() {
    start(TableShape.V2);
    etl.equalityDelete(a(1));
    main.append(a(5), c(1));

    assertMergesBothWays(c(1), a(2), b(3), b(4), a(5));
  }

  @Test
  void missingBoundsCountAsOverlap() {
    create(TableShape.V2).set("write.metadata.metrics.default", "none");
    fork();
    etl.equalityDelete(a(1));
    main.append(a(5));

    assertConflictsBothWays(Rule.EQUALITY, fileOf(main, 5));
  }

  @ParameterizedTest
  @EnumSource(names = {"COPY_ON_WRITE", "MERGE_ON_READ"})
  void anEqualityDeleteAgainstAFileThatTheOtherDeletedFrom(WriteMode mode) {
    start(TableShape.V2);
    String file = fileOf(main, 1);
    etl.equalityDelete(a(1));
    main.delete(mode, ids(1));

    assertConflictsBothWays(Rule.EQUALITY, file);
  }

  @Test
  void anEqualityDeleteAgainstACompactionUnderAnotherSpec() {
    start(TableShape.V2);
    etl.equalityDelete(a(1));
    main.iceberg().updateSpec().addField("value").commit();
    main.compact();

    assertConflict(ETL, Rule.EQUALITY);
  }

  @Test
  void aDynamicOverwriteOwnsEvenAnEmptyPartition() {
    start(TableShape.V2);
    etl.overwritePartitions(c(5));
    main.append(c(6));

    assertConflictsBothWays(Rule.DYNAMIC_OVERWRITE, "part=c");
  }

  @Test
  void dynamicOverwritesOfDifferentPartitionsMerge() {
    start(TableShape.V2);
    etl.overwritePartitions(a(5));
    main.overwritePartitions(b(6));

    assertMergesBothWays(a(5), b(6));
  }

  @Test
  void bothAddedOneKey() {
    start(TableShape.V2.keyed());
    etl.append(a(5), a(7));
    main.append(c(6), c(7));

    assertConflictsBothWays(Rule.KEY, "id=7");
  }

  @Test
  void interleavedKeysAreToldApartByReadingThem() {
    start(TableShape.V2.keyed());
    etl.append(c(5), c(7));
    main.append(c(6), c(8));

    assertMergesBothWays(a(1), a(2), b(3), b(4), c(5), c(6), c(7), c(8));
  }

  @Test
  void withoutADeclaredKeyBothRowsStay() {
    start(TableShape.V2);
    etl.append(a(5));
    main.append(a(5));

    assertMergesBothWays(a(1), a(2), b(3), b(4), a(5), a(5));
  }

  @ParameterizedTest
  @EnumSource(names = {"COPY_ON_WRITE", "MERGE_ON_READ"})
  void anUpdateBesideNewRowsNeedsSnapshotIsolation(WriteMode mode) {
    start(TableShape.V2);
    etl.update(mode, ids(1), TwoBranches::updated);
    main.append(a(5));

    assertConflictsBothWays(Rule.PARTITION_ISOLATION, "part=a");
    assertMergesBothWays(Isolation.SNAPSHOT, updated(a(1)), a(2), b(3), b(4), a(5));
  }

  @Test
  void anOverwriteInTwoSnapshotsIsOneChange() {
    start(TableShape.V2);
    etl.deleteThenAppend(ids(1, 2), a(6));
    main.append(a(5));

    assertConflictsBothWays(Rule.PARTITION_ISOLATION, "part=a");
  }

  @Test
  void theSourcesChangesCountTogetherAndTheTargetsDoNot() {
    start(TableShape.V2);
    etl.delete(MERGE_ON_READ, ids(1)).append(a(6));
    main.append(a(5));

    assertBetween(refused(ETL, Rule.PARTITION_ISOLATION, "part=a"), "main", "etl~1");
    merge("main", "etl");
    assertThat(idsOf(etl)).containsExactly(2L, 3L, 4L, 5L, 6L);
  }

  @Test
  void appendsMergeWithPureDeletesAndCompactions() {
    start(TableShape.V2);
    etl.delete(COPY_ON_WRITE, ids(1)).delete(MERGE_ON_READ, ids(3)).compact();
    main.append(a(5), b(6));

    assertMergesBothWays(a(2), b(4), a(5), b(6));
  }

  @Test
  void tableIsolationRefusesAnyTwoChangesOfRows() {
    start(TableShape.V2);
    etl.append(c(5));
    main.append(a(6));

    assertConflict(ETL.with(Isolation.TABLE), Rule.TABLE_ISOLATION);
  }

  @Test
  void tableIsolationAllowsACompaction() {
    start(TableShape.V2);
    etl.append(c(5));
    main.compact();

    assertMergesBothWays(Isolation.TABLE, a(1), a(2), b(3), b(4), c(5));
  }

  /** Parquet orders UUIDs by their bytes, and Iceberg's comparator as two signed numbers. */
  @Test
  void boundsOfUuidKeysRuleNothingOut() {
    UUID low = UUID.fromString("10000000-0000-0000-0000-000000000000");
    UUID high = UUID.fromString("f0000000-0000-0000-0000-000000000000");
    lake.create("main", "t", TableShape.V2)
        .iceberg()
        .updateSchema()
        .allowIncompatibleChanges()
        .addRequiredColumn("key", Types.UUIDType.get())
        .setIdentifierFields("key")
        .commit();
    fork();
    etl.append(a(1).with("key", low), a(2).with("key", high));
    main.append(a(3).with("key", low));

    assertConflictsBothWays(Rule.KEY, "key=" + low);
  }
}
