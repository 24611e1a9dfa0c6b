package io.moraine.core.upkeep;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.Row.row;
import static io.moraine.core.testing.TestLake.pathOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.RowReader;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.compact.CompactOptions;
import io.moraine.format.compact.CompactOptions.Strategy;
import io.moraine.format.compact.Compaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Other commits that land between the rewrite and its commit. */
class CompactRacesTest extends OneTable {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void appendsANewColumnAndARenameDoNotStopIt(int version) {
    TestTable table = filled(new TableShape(version, false, true));

    CompactResult result =
        compactBeside(
            () -> {
              table.addColumn("note", Types.StringType.get()).append(rows("a", 9));
              table.maintenance().expireAllBut(1);
              lake.rename(branch, "t", "u");
            });

    assertThat(result.rewrittenFiles()).isEqualTo(4);
    assertThat(idsOf(lake.table(branch, "u"))).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L);
  }

  /** The second report comes from within the first try, which has looked the name up by then. */
  private CompactResult compactBesideItsManifests(Runnable meanwhile) {
    AtomicInteger reports = new AtomicInteger();
    return compact(
        CompactOptions.DEFAULT,
        (phase, done, total) -> {
          if (phase.equals(Compaction.COMMITTING) && reports.incrementAndGet() == 2) {
            meanwhile.run();
          }
        });
  }

  @Test
  void aRenameWhileItWritesItsManifestsDoesNotStopIt() {
    filled(TableShape.V2);

    CompactResult result = compactBesideItsManifests(() -> lake.rename(branch, "t", "u"));

    assertThat(result.rewrittenFiles()).isEqualTo(4);
    assertThat(lake.table(branch, "u").rows()).hasSize(8);
  }

  @Test
  void aTableThatTookItsNameGetsNoneOfItsFiles() {
    Path folder = pathOf(filled(TableShape.V2).metadata().location());

    assertThatThrownBy(
            () ->
                compactBesideItsManifests(
                    () -> {
                      lake.drop(branch, "t");
                      create(TableShape.V2).append(rows("a", 9));
                    }))
        .hasMessageContaining("dropped during its compaction");
    assertThat(idsOf(lake.table(branch, "t"))).containsExactly(9L);
    assertThat(filesIn(folder)).isNotEmpty().noneMatch(name -> name.contains("-c1-"));
  }

  @Test
  void replacedRowsDoNotComeBack() {
    TestTable table = filled(TableShape.V2);

    assertOvertaken(
        () -> compactBeside(() -> table.replace(TableShape.V2, rows("a", 9))), "changed during");
    assertThat(idsOf(table)).containsExactly(9L);
  }

  @Test
  void aCancellationWhileWritersWaitLeavesNoFile() {
    TestTable table = filled(TableShape.V2).set(TableProperties.MANIFEST_MIN_MERGE_COUNT, "2");
    AtomicInteger appended = new AtomicInteger();
    List<Thread> waiting = new ArrayList<>();

    assertThatThrownBy(
            () ->
                compact(
                    CompactOptions.DEFAULT,
                    (phase, done, total) -> {
                      if (phase.equals(Compaction.COMMITTING)) {
                        Thread writer =
                            new Thread(
                                () -> table.append(rows("a", 100 + appended.incrementAndGet())));
                        if (!runsToItsEnd(writer)) {
                          waiting.add(writer);
                          throw new CancellationException();
                        }
                      }
                    }))
        .isInstanceOf(CancellationException.class);
    waiting.forEach(CompactRacesTest::join);

    assertThat(table.rows()).hasSize(8 + appended.get());
    assertThat(compactedOnDisk(table)).isEmpty();
  }

  @Test
  void aWriterThatWinsEveryRaceCannotStarveIt() {
    TestTable table = filled(TableShape.V3).set(TableProperties.MANIFEST_MIN_MERGE_COUNT, "2");
    AtomicInteger appended = new AtomicInteger();
    List<Thread> waiting = new ArrayList<>();

    // Each report while committing lets an append go as far as it can, and each merges manifests.
    CompactResult result =
        compact(
            CompactOptions.DEFAULT,
            (phase, done, total) -> {
              if (phase.equals(Compaction.COMMITTING) && waiting.isEmpty()) {
                Thread writer =
                    new Thread(() -> table.append(rows("a", 100 + appended.incrementAndGet())));
                if (!runsToItsEnd(writer)) {
                  waiting.add(writer);
                }
              }
            });
    waiting.forEach(CompactRacesTest::join);

    assertThat(waiting).hasSize(1);
    assertThat(result.rewrittenFiles()).isEqualTo(4);
    assertThat(table.rows()).hasSize(8 + appended.get());
    assertThat(compactedOnDisk(table)).hasSize(2);
  }

  /** False if it comes to wait for the table's turn instead. */
  private static boolean runsToItsEnd(Thread writer) {
    writer.start();
    while (writer.isAlive()) {
      StackTraceElement[] stack = writer.getStackTrace();
      if (Stream.of(stack).anyMatch(frame -> frame.getMethodName().equals("park"))
          && Stream.of(stack).anyMatch(frame -> frame.getClassName().endsWith("KeyLocks"))
          && Stream.of(stack).noneMatch(frame -> frame.getMethodName().equals("attempt"))) {
        return false;
      }
      LockSupport.parkNanos(1_000_000);
    }
    return true;
  }

  private static void join(Thread thread) {
    try {
      thread.join();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Iceberg's own rewrite drops the first of these deletes, as no file that it leaves needs it. */
  @Test
  void equalityDeletesThatCameMeanwhileStillApply() {
    TestTable table = filled(TableShape.V2);

    CompactResult result =
        compactBeside(() -> table.equalityDeleteIds(1).upsert(row(3, "b", "new")));

    assertThat(result.warnings()).isEmpty();
    assertThat(idsOf(table)).containsExactly(2L, 3L, 4L, 5L, 6L, 7L, 8L);
    assertThat(table.rows()).contains(row(3, "b", "new"));
  }

  @ParameterizedTest
  @CsvSource({"2,COPY_ON_WRITE", "2,MERGE_ON_READ", "2,POSITIONS_BY_PARTITION", "3,MERGE_ON_READ"})
  void aGroupWhoseRowsChangedIsLeftOut(int version, WriteMode mode) {
    TestTable table = filled(new TableShape(version, false, true)).equalityDeleteIds(6, 8);

    CompactResult result = compactBeside(() -> table.delete(mode, ids(1, 5)));

    assertThat(idsOf(table)).containsExactly(2L, 3L, 4L, 7L);
    assertThat(result.rewrittenFiles()).isEqualTo(2);
    assertThat(result.warnings()).singleElement().asString().contains("2 files of part=a");
    assertThat(compactedOnDisk(table)).hasSize(1);
  }

  @Test
  void aRollbackOfFoldedDeletesBringsTheirRowsBack() {
    TestTable table = filled(TableShape.V2);
    long whole = table.snapshotId();
    table.delete(WriteMode.MERGE_ON_READ, ids(1));

    CompactResult result = compactBeside(() -> table.rollbackTo(whole));

    assertThat(table.rows()).hasSize(8);
    assertThat(result.warnings()).singleElement().asString().contains("took back");
  }

  @Test
  void ofTwoCompactionsOneLands() {
    TestTable table = filled(TableShape.V2);

    assertOvertaken(() -> compactBeside(this::compact), "removed or rewrote");
    assertThat(table.rows()).hasSize(8);
    assertThat(compactedOnDisk(table)).hasSize(2);
  }

  @Test
  void rowsDoNotMoveOutOfReachOfAnEqualityDelete() {
    TestTable table = filled(TableShape.V2);
    table.iceberg().updateSpec().addField(Expressions.bucket("id", 2)).commit();
    var all = new CompactOptions(Strategy.BINPACK, List.of(), null, null, true, false);

    assertOvertaken(() -> compactBeside(all, () -> table.equalityDeleteIds(1)), "another spec");
    assertThat(table.rows()).hasSize(7);
  }

  @Test
  void aColumnThatComesBackKeepsItsValues() {
    TestTable table = filled(TableShape.V2);
    List<Row> before = table.rows();
    table.iceberg().updateSchema().deleteColumn("value").commit();
    String drop = lake.head(branch);

    assertOvertaken(() -> compactBeside(() -> revert(drop)), "column value");
    assertThat(table.rows()).isEqualTo(before);
  }

  @Test
  void aStaleWritersDeleteByADroppedColumnStillFindsItsRows() {
    TestTable table = filled(TableShape.V2);
    lake.branch(branch + "-stale", branch);
    BaseTable stale = lake.table(branch + "-stale", "t").equalityDeleteIds(1).iceberg();
    RowDelta late = table.iceberg().newRowDelta();
    RowReader.plan(stale.newScan()).stream()
        .flatMap(task -> task.deletes().stream())
        .forEach(late::addDeletes);
    table.iceberg().updateSchema().deleteColumn("id").commit();

    assertOvertaken(() -> compactBeside(late::commit), "a column that the new files lack");
  }

  @Test
  void newFilesNeverGetANumberAboveTheTablesCounter() {
    TestTable table = filled(TableShape.V2);
    String earlier = lake.head(branch);
    table.append(rows("c", 9));

    assertOvertaken(
        () ->
            compactBeside(
                () -> lake.catalog().refs().reset(branch, earlier, null, TestLake.CALLER)),
        "reset");
  }

  @Test
  void anEnginesDeleteFromACompactedFileFails() {
    TestTable table = filled(TableShape.V2);
    RowDelta stale =
        table
            .iceberg()
            .newRowDelta()
            .validateFromSnapshot(table.snapshotId())
            .validateDataFilesExist(List.of(table.storedRows().get(0).file().location()));

    compact();

    assertThatThrownBy(stale::commit).hasMessageContaining("missing data files");
  }

  private static void assertOvertaken(Runnable compaction, String reason) {
    assertThatThrownBy(compaction::run)
        .isInstanceOfSatisfying(
            CatalogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.COMMIT_CONFLICT))
        .hasMessageContaining(reason);
  }
}
