package io.moraine.core.testing;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The helpers must be right before they can judge anything. */
class TestTableTest {
  private TestLake lake;

  @BeforeEach
  void open(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @ParameterizedTest
  @CsvSource({
    "1,COPY_ON_WRITE",
    "2,MERGE_ON_READ",
    "2,POSITIONS_BY_FILE",
    "2,POSITIONS_BY_PARTITION",
    "3,COPY_ON_WRITE",
    "3,MERGE_ON_READ"
  })
  void changesRowsAndKeepsRowIds(int version, WriteMode mode) {
    TestTable table = lake.create("main", "t", new TableShape(version, false, true));
    table.append(row(1, "a", "x"), row(2, "a", "x"), row(3, "a", "x")).fastAppend(row(4, "a", "x"));
    Long rowId = table.storedRows().get(1).rowId();
    table.delete(mode, ids(1, 4)).update(mode, ids(2), row -> row.withValue("y"));
    table.maintenance().rewritePositionDeletes(mode);
    assertThat(table.rows()).containsExactly(row(2, "a", "y"), row(3, "a", "x"));

    table.compact().maintenance().dropDanglingDeletes();
    table.maintenance().rewriteManifests();
    table.maintenance().expireAllBut(1);
    assertThat(table.rows()).containsExactly(row(2, "a", "y"), row(3, "a", "x"));
    assertThat(table.storedRows().get(0).rowId())
        .isEqualTo(rowId)
        .matches(id -> (id != null) == (version == 3));
    assertThat(table.metadata().snapshots()).hasSize(1);
    assertThat(table.metadata().currentSnapshot().summary())
        .containsEntry("total-data-files", "1")
        .containsEntry("total-delete-files", "0");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void equalityDeletesReachARunningCompaction(int version) {
    TestTable table = lake.create("main", "t", new TableShape(version, true, true));
    table.append(row(1, "a", "x"), row(2, "b", "x"), row(3, "b", "x"), row(4, "b", "x"));
    Runnable finish = table.maintenance().startCompaction(row -> true);
    table
        .upsert(row(1, "a", "y"), row(1, "a", "z"))
        .equalityDelete(row(2, "b", ""))
        .equalityDeleteIds(3);
    finish.run();
    assertThat(table.rows()).containsExactly(row(1, "a", "z"), row(4, "b", "x"));
  }

  @Test
  void overwritesRollsBackAndReplacesOnOneBranch() {
    TestTable main =
        lake.create("main", "t", TableShape.V2)
            .append(row(1, "a", "x"), row(2, "b", "x"), row(3, "c", "x"));
    lake.branch("etl", "main");
    TestTable etl = lake.table("etl", "t").addColumn("n", Types.IntegerType.get());
    etl.overwritePartitions(row(4, "a", "y").with("n", 7))
        .overwrite("b", row(5, "b", "y"))
        .deleteThenAppend(ids(3), row(6, "c", "y"));
    assertThat(etl.deleteFilesWith(ids(5))).containsExactly(row(5, "b", "y"));
    assertThat(etl.rows()).containsExactly(row(4, "a", "y").with("n", 7), row(6, "c", "y"));
    assertThat(etl.rollbackTo(main.snapshotId()).rows()).isEqualTo(main.rows());

    etl.replace(TableShape.V3.unpartitioned(), row(9, "a", "z"));
    lake.merge("etl", "main");
    assertThat(main.rows()).containsExactly(row(9, "a", "z"));
  }
}
