package io.moraine.core.merge;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.TestLake.pathOf;
import static io.moraine.core.testing.WriteMode.COPY_ON_WRITE;
import static io.moraine.core.testing.WriteMode.MERGE_ON_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.testing.Row;
import io.moraine.core.testing.RowReader;
import io.moraine.core.testing.StoredRow;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestTable;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.merge.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.HistoryEntry;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.requests.ImmutableRegisterTableRequest;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which a plausible merge of Iceberg tables gives wrong rows. */
class TrapsTest extends TwoBranches {
  @Test
  void sequenceNumbersCollide() {
    start(TableShape.V2);
    etl.append(c(5)).append(c(6)).append(c(7));
    main.equalityDeleteIds(1);
    long highest = etl.metadata().lastSequenceNumber();

    merge();

    assertThat(main.storedRows())
        .filteredOn(stored -> stored.row().id() >= 5)
        .extracting(stored -> stored.file().dataSequenceNumber())
        .containsExactly(highest + 1, highest + 2, highest + 3);
    assertThat(idsOf(main.equalityDeleteIds(7))).containsExactly(2L, 3L, 4L, 5L, 6L);
  }

  @Test
  void aCompactionCarriesAnExplicitSequenceNumber() {
    start(TableShape.V2);
    etl.compact();
    main.equalityDelete(a(1));

    assertThat(merge().warnings()).singleElement().asString().contains("compaction", "left out");
    assertThat(idsOf(main)).containsExactly(2L, 3L, 4L);
  }

  @Test
  void aCompactionKeepsTheDeletesThatCameWhileItRan() {
    start(TableShape.V2);
    Runnable finish = etl.maintenance().startCompaction(ids(1));
    etl.equalityDelete(a(1));
    finish.run();
    main.append(c(5));

    merge();

    assertThat(idsOf(main)).containsExactly(2L, 3L, 4L, 5L);
  }

  @Test
  void equalityDeletesReachTheOtherSidesRows() {
    start(TableShape.V2);
    etl.equalityDelete(a(1));
    main.upsert(updated(a(1)));

    assertConflictsBothWays(Rule.EQUALITY, fileOf(main, 1));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void aSkippedCompactionsDeleteFilesStay(int version) {
    create(format(version)).delete(MERGE_ON_READ, ids(1)).equalityDelete(a(2));
    fork();
    etl.compact().maintenance().dropDanglingDeletes();
    main.delete(MERGE_ON_READ, ids(3));

    merge();

    assertThat(main.rows()).containsExactly(b(4));
  }

  @Test
  void twoDeletionVectorsForOneFile() {
    start(TableShape.V3);
    etl.delete(MERGE_ON_READ, ids(1));
    main.delete(MERGE_ON_READ, ids(2));

    assertConflictsBothWays(Rule.ROWS, fileOf(main, 1));
  }

  @Test
  void aDeletionVectorIsItsPathAndOffset() {
    create(TableShape.V3).delete(MERGE_ON_READ, ids(1, 3));
    fork();
    etl.delete(MERGE_ON_READ, ids(2));
    main.append(c(5));

    assertMergesBothWays(b(4), c(5));
  }

  @Test
  void fieldIdsDoNotCollide() {
    start(TableShape.V2);
    etl.addColumn("email", Types.StringType.get()).append(c(5).with("email", "e"));
    main.addColumn("phone", Types.StringType.get()).append(c(6).with("phone", "p"));

    assertMergesBothWays(a(1), a(2), b(3), b(4), c(5).with("email", "e"), c(6).with("phone", "p"));
    assertThat(main.metadata().schema().idToName())
        .containsEntry(4, "email")
        .containsEntry(5, "phone");
  }

  @Test
  void aFieldIdThatWasTakenMeanwhileIsRefusedAndARefreshGetsPastIt() {
    start(TableShape.V2);
    String head = lake.head("main");
    Table stale = main.iceberg();
    UpdateSchema update = stale.updateSchema().addColumn("phone", Types.StringType.get());
    etl.addColumn("email", Types.StringType.get());

    assertThatThrownBy(update::commit)
        .isInstanceOf(CommitFailedException.class)
        .hasMessageContaining("id 4");
    stale.refresh();
    assertThat(lake.head("main")).isEqualTo(head);
    stale.updateSchema().addColumn("phone", Types.StringType.get()).commit();
    assertThat(main.metadata().schema().findField("phone").fieldId()).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void fieldIdsThatCollideAreDetected(boolean isDroppedSince) throws IOException {
    start(TableShape.V2);
    TableMetadata base = etl.metadata();
    main.addColumn("phone", Types.StringType.get());
    if (isDroppedSince) {
      main.iceberg().updateSchema().deleteColumn("phone").commit();
    }
    // A registered file was written elsewhere, so it has claimed no ids.
    List<Types.NestedField> columns = new ArrayList<>(base.schema().columns());
    columns.add(Types.NestedField.optional(4, "email", Types.StringType.get()));
    String location = base.location() + "/metadata/00009-elsewhere.metadata.json";
    Files.writeString(
        pathOf(location), TableMetadataParser.toJson(base.updateSchema(new Schema(columns))));
    lake.catalog()
        .tables()
        .register(
            lake.on("etl"),
            T,
            ImmutableRegisterTableRequest.builder()
                .name("t")
                .metadataLocation(location)
                .overwrite(true)
                .build());

    assertConflictsBothWays(Rule.SCHEMA, "field id 4", "phone", "email");
  }

  @Test
  void rowIdsCollide() {
    start(TableShape.V3);
    etl.append(c(5)).update(COPY_ON_WRITE, ids(1), TwoBranches::updated);
    main.append(c(6));
    Long updatedRowId = main.storedRows().get(0).rowId();

    merge();

    assertThat(main.append(c(7)).storedRows())
        .extracting(StoredRow::rowId)
        .hasSize(7)
        .doesNotContainNull()
        .doesNotHaveDuplicates()
        .startsWith(updatedRowId);
  }

  @ParameterizedTest
  @EnumSource(names = {"COPY_ON_WRITE", "MERGE_ON_READ"})
  void rowIdsBornOnTheSourceAreEmbeddedByARewrite(WriteMode mode) {
    start(TableShape.V3);
    String file = fileOf(etl.append(c(5), c(6)), 5);
    etl.update(mode, ids(5), TwoBranches::updated);
    main.append(a(7));

    assertConflict(ETL, Rule.ROW_LINEAGE, file);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void timeTravelShowsRowsFromTheMergeOn(boolean isReplayed) {
    start(TableShape.V2);
    etl.append(c(5)).append(c(6));
    if (isReplayed) {
      main.append(a(7));
    }
    List<Row> before = main.rows();
    List<HistoryEntry> log = main.metadata().snapshotLog();
    ahead = Duration.ofDays(1);
    long tuesday = clock.millis();
    ahead = Duration.ofDays(4);

    merge();

    assertThat(main.snapshotId() == etl.snapshotId()).isEqualTo(!isReplayed);
    assertThat(main.metadata().snapshotLog()).hasSize(log.size() + 1).containsAll(log);
    assertThat(rowsAt(tuesday)).isEqualTo(before);
    assertThat(rowsAt(clock.millis())).containsAll(before).contains(c(5), c(6));
  }

  @Test
  void theSnapshotLogNeverRunsBackwards() {
    start(TableShape.V2);
    etl.append(c(5));
    main.append(c(6));
    ahead = Duration.ofHours(-1);

    merge();

    assertThat(main.metadata().snapshotLog())
        .extracting(HistoryEntry::timestampMillis)
        .hasSize(3)
        .isSorted();
  }

  @Test
  void expiredHistory() {
    start(TableShape.V2);
    etl.append(c(5)).delete(COPY_ON_WRITE, ids(1)).append(c(6)).maintenance().expireAllBut(1);
    main.append(b(7)).append(b(8)).maintenance().expireAllBut(1);

    assertMergesBothWays(a(2), b(3), b(4), c(5), c(6), b(7), b(8));
  }

  @Test
  void expiredHistoryWhoseFilesAreGone() throws IOException {
    start(TableShape.V2);
    String list = etl.append(c(5)).metadata().currentSnapshot().manifestListLocation();
    etl.append(c(6)).maintenance().expireAllBut(1);
    main.append(b(7));
    Files.delete(pathOf(list));

    refused(ETL, Rule.UNREADABLE, list);
  }

  @Test
  void backAndForth() {
    start(TableShape.V2);
    main.append(a(5));
    etl.append(c(6));
    merge("main", "etl");
    main.compact();

    merge();

    assertThat(idsOf(main)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
  }

  @Test
  void aFastForwardDoesNotStrandAStream() {
    start(TableShape.V2);
    long position = main.append(a(5)).snapshotId();
    etl.append(c(6));
    merge("main", "etl");

    merge();

    assertThat(appendedAfter(position)).containsExactly(c(6));
  }

  @Test
  void squashing() {
    start(TableShape.V2);
    etl.append(c(5)).upsert(updated(c(5)));
    main.append(a(6));

    assertMergesBothWays(a(1), a(2), b(3), b(4), updated(c(5)), a(6));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "flink.job-id",
        "spark.sql.streaming.queryId",
        "kafka.connect.offsets.topic.group"
      })
  void writersOffsets(String marker) {
    start(TableShape.V2);
    stream(etl, marker, c(5));
    main.append(a(6));
    merge();
    assertThat(main.metadata().currentSnapshot().summary()).containsEntry(marker, "writer");

    stream(etl, marker, c(7));
    stream(main, marker, c(8));
    assertConflict(ETL, Rule.WRITER_OFFSETS, "advanced on both sides");
  }

  @Test
  void writersOffsetsAreStrippedFromPicksAndReverts() {
    start(TableShape.V2);
    stream(etl, "flink.job-id", c(5));
    landed(pick("etl"));
    assertThat(main.metadata().currentSnapshot().summary()).doesNotContainKey("flink.job-id");

    stream(main, "flink.job-id", c(6));
    stream(main, "flink.job-id", c(7));
    landed(revert("main"));
    assertThat(main.metadata().currentSnapshot().summary()).doesNotContainKey("flink.job-id");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void incrementalReaders(int version) {
    start(format(version));
    etl.append(c(5)).fastAppend(c(6), c(7)).deleteFilesWith(ids(1));
    long position = main.append(b(8)).snapshotId();

    merge();

    assertThat(appendedAfter(position)).containsExactly(c(5), c(6), c(7));
    assertThat(main.metadata().snapshots())
        .extracting(Snapshot::operation)
        .endsWith("append", "append", "delete");
    assertThat(main.metadata().currentSnapshot().summary())
        .containsEntry("total-records", "6")
        .containsEntry("total-data-files", "4")
        .containsEntry("deleted-records", "2");
  }

  private List<Row> rowsAt(long millis) {
    return RowReader.rows(IcebergGenerics.read(main.iceberg()).asOfTime(millis));
  }

  private List<Row> appendedAfter(long snapshotId) {
    return RowReader.rows(IcebergGenerics.read(main.iceberg()).appendsAfter(snapshotId));
  }

  private static void stream(TestTable table, String marker, Row row) {
    AppendFiles append = table.iceberg().newFastAppend().set(marker, "writer");
    table.write(row).forEach(append::appendFile);
    append.commit();
  }
}
