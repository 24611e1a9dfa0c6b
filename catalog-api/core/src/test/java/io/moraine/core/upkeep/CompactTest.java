package io.moraine.core.upkeep;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.Row.row;
import static io.moraine.core.testing.TestLake.pathOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.testing.Row;
import io.moraine.core.testing.StoredRow;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestTable;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.compact.CompactOptions;
import io.moraine.format.compact.CompactOptions.Strategy;
import io.moraine.format.upkeep.JobMonitor;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompactTest extends OneTable {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void itLeavesOneFileInEachPartitionAndNothingForASecondRun(int version) {
    TestTable table = filled(new TableShape(version, false, true));
    List<Row> before = table.rows();
    String start = lake.head(branch);

    CompactResult result = compact();

    assertThat(table.rows()).isEqualTo(before);
    assertThat(result.commit()).hasToString(lake.head(branch));
    assertThat(lake.head(branch + "~1")).isEqualTo(start);
    assertThat(List.of(result.rewrittenFiles(), result.addedFiles(), result.manifestsAfter()))
        .containsExactly(4L, 2L, 1L);
    assertThat(table.metadata().currentSnapshot().operation()).isEqualTo("replace");
    assertThat(table.metadata().currentSnapshot().summary())
        .containsEntry("total-data-files", "2")
        .containsEntry("total-records", "8");
    assertThat(compact()).isEqualTo(new CompactResult(null, 0, 0, 0, 0, 0, 1, 1, List.of()));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void itFoldsInDeletesOfEveryKindAndKeepsRowLineage(int version) {
    TestTable table =
        filled(new TableShape(version, false, true))
            .delete(WriteMode.POSITIONS_BY_PARTITION, ids(1, 5))
            .update(WriteMode.MERGE_ON_READ, ids(3), old -> old.withValue("new"))
            .upsert(row(7, "b", "new"))
            .equalityDeleteIds(8);
    List<String> before = lineageOf(table);
    String deleteFiles = table.metadata().currentSnapshot().summary().get("total-delete-files");

    CompactResult result = compact();

    assertThat(lineageOf(table)).isEqualTo(before).hasSize(5);
    assertThat(result.removedDeleteFiles()).isEqualTo(Long.parseLong(deleteFiles));
    assertThat(table.metadata().currentSnapshot().summary())
        .containsEntry("total-delete-files", "0")
        .containsEntry("total-records", "5");
    assertThat(compact().commit()).isNull();
  }

  @Test
  void rowsOfAnUpgradedTableGetIdsAndKeepThem() {
    TestTable table = filled(TableShape.V2).delete(WriteMode.MERGE_ON_READ, ids(1)).upgradeTo(3);

    compact(where("part = 'b'"), JobMonitor.NONE);
    List<String> before = lineageOf(table);
    compact();

    assertThat(table.storedRows())
        .map(StoredRow::rowId)
        .doesNotContainNull()
        .doesNotHaveDuplicates();
    assertThat(lineageOf(table)).isEqualTo(before).hasSize(7);
  }

  @Test
  void aFilterLeavesOtherPartitionsTheirFilesAndDeletes() {
    TestTable table = filled(TableShape.V2);
    table.iceberg().updateSpec().removeField("part").commit();
    table.equalityDeleteIds(1, 3);

    CompactResult first = compact(where("part = 'a'"), JobMonitor.NONE);

    assertThat(List.of(first.rewrittenFiles(), first.removedDeleteFiles())).containsExactly(2L, 0L);
    assertThat(idsOf(table)).containsExactly(2L, 4L, 5L, 6L, 7L, 8L);
    assertThat(compact(where("part = 'a'"), JobMonitor.NONE).commit()).isNull();
    assertThat(compact().removedDeleteFiles()).isEqualTo(1);
    assertThat(idsOf(table)).containsExactly(2L, 4L, 5L, 6L, 7L, 8L);
  }

  @Test
  void filesKeepTheirSpecUnlessAllAreRewritten() {
    TestTable table = filled(TableShape.V2.unpartitioned());
    table.iceberg().updateSpec().addField("part").commit();

    assertThat(compact().addedFiles()).isEqualTo(1);
    assertThat(table.storedRows()).allMatch(stored -> stored.file().specId() == 0);

    compact(
        new CompactOptions(Strategy.BINPACK, List.of(), null, null, true, false), JobMonitor.NONE);

    assertThat(table.storedRows())
        .hasSize(8)
        .allMatch(
            stored -> stored.file().partition().get(0, String.class).equals(stored.row().part()));
  }

  @Test
  void filesWithoutALiveRowJustGo() {
    TestTable table = create(TableShape.V2).append(rows("a", 1)).equalityDeleteIds(1);

    assertThat(compact().addedFiles()).isZero();
    assertThat(table.metadata().currentSnapshot().summary())
        .containsEntry("total-data-files", "0")
        .containsEntry("total-delete-files", "0");
    assertThat(compact().commit()).isNull();
  }

  @Test
  void anEmptyTableAndADryRunWriteNothing() {
    TestTable table = create(TableShape.V2);
    assertThat(compact().commit()).isNull();
    table.append(rows("a", 1, 2)).append(rows("a", 3)).delete(WriteMode.MERGE_ON_READ, ids(1));
    List<String> files = filesOnDisk(table);

    CompactResult result =
        compact(
            new CompactOptions(Strategy.BINPACK, List.of(), null, null, false, true),
            JobMonitor.NONE);

    assertThat(result.commit()).isNull();
    assertThat(List.of(result.rewrittenFiles(), result.addedFiles(), result.removedDeleteFiles()))
        .containsExactly(2L, 1L, 1L);
    assertThat(filesOnDisk(table)).hasSameElementsAs(files);
  }

  @Test
  void aCancellationAtAnyReportLeavesNothingBehind() {
    TestTable table = filled(TableShape.V2).delete(WriteMode.MERGE_ON_READ, ids(1));
    List<String> files = filesOnDisk(table);
    String head = lake.head(branch);
    Set<String> phases = ConcurrentHashMap.newKeySet();

    for (int reports = 0; lake.head(branch).equals(head); reports++) {
      assertThat(filesOnDisk(table)).hasSameElementsAs(files);
      AtomicInteger left = new AtomicInteger(reports);
      try {
        compact(
            CompactOptions.DEFAULT,
            (phase, done, total) -> {
              if (left.getAndDecrement() <= 0) {
                phases.add(phase);
                throw new CancellationException();
              }
            });
      } catch (CancellationException expected) {
        assertThat(lake.head(branch)).isEqualTo(head);
      }
    }

    assertThat(phases).containsExactlyInAnyOrder("planning", "rewriting", "committing");
  }

  @Test
  void aDamagedFileStopsItWithNothingChanged() throws IOException {
    TestTable table = filled(TableShape.V2);
    String damaged = table.storedRows().get(7).file().location();
    Files.writeString(pathOf(damaged), "not Parquet");
    String head = lake.head(branch);

    assertThatThrownBy(this::compact)
        .isInstanceOfSatisfying(
            CatalogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.STORAGE_FAILURE))
        .hasMessageContaining(damaged);
    assertThat(lake.head(branch)).isEqualTo(head);
    assertThat(compactedOnDisk(table)).isEmpty();
  }

  @Test
  void badRequestsNameTheirCause() {
    TestTable table = filled(TableShape.V2);

    assertRefused(() -> compact(where("nope = 1"), JobMonitor.NONE), "nope");
    table.set(TableProperties.PARQUET_COMPRESSION, "brotli");
    assertRefused(this::compact, "brotli");
    table.set(TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, "big");
    assertRefused(this::compact, "write.target-file-size-bytes is big");
  }

  @Test
  void itMergesAsACompactionInBothDirections() {
    TestTable table = filled(TableShape.V3);
    String other = branch + "-etl";
    lake.branch(other, branch);
    lake.table(other, "t").append(rows("a", 9));
    compact();
    String compacted = lake.head(branch);

    assertThat(lake.merge(other, branch).status()).isEqualTo(MergeOutcome.Status.MERGED);
    assertThat(lake.merge(compacted, other).status()).isEqualTo(MergeOutcome.Status.MERGED);
    assertThat(lake.table(other, "t").rows()).isEqualTo(table.rows()).hasSize(9);
  }

  @Test
  void aRevertCannotBringBackAColumnWhoseValuesWereCompactedAway() {
    TestTable table = filled(TableShape.V2);
    table.iceberg().updateSchema().deleteColumn("value").commit();
    String drop = lake.head(branch);
    compact();

    assertThat(revert(drop).status()).isEqualTo(MergeOutcome.Status.CONFLICTED);
  }

  private static void assertRefused(Runnable request, String cause) {
    assertThatThrownBy(request::run)
        .isInstanceOfSatisfying(
            CatalogException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_REQUEST))
        .hasMessageContaining(cause);
  }

  private static CompactOptions where(String filter) {
    return new CompactOptions(Strategy.BINPACK, List.of(), filter, null, false, false);
  }

  private static List<String> lineageOf(TestTable table) {
    return table.storedRows().stream()
        .map(stored -> stored.row() + " " + stored.rowId() + " " + stored.updatedAt())
        .toList();
  }
}
