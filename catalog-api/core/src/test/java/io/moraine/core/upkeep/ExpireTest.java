package io.moraine.core.upkeep;

import static io.moraine.core.testing.TestLake.pathOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.merge.MergeOptions;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.TestTable;
import io.moraine.format.expire.ExpireOptions;
import io.moraine.format.expire.Expiry;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableProperties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpireTest extends OneTable {
  private static final ExpireOptions ALL = new ExpireOptions(Duration.ZERO, null, false);

  private ExpireResult expire(ExpireOptions options) {
    return lake.catalog().upkeep().expire(lake.on(branch), TestLake.name("t"), options);
  }

  private static long commit(TestTable table, Map<String, String> summary) {
    AppendFiles append = table.iceberg().newFastAppend();
    summary.forEach(append::set);
    append.commit();
    return table.snapshotId();
  }

  private static List<Long> commits(TestTable table, int count) {
    return Stream.generate(() -> commit(table, Map.of())).limit(count).toList();
  }

  private static List<Long> snapshotsOf(TestTable table) {
    return table.metadata().snapshots().stream().map(Snapshot::snapshotId).toList();
  }

  @Test
  void itRemovesSnapshotsAndTheirStatisticsFromOneBranchAndDeletesNoFile() {
    TestTable table = filled(TableShape.V2);
    List<Long> all = snapshotsOf(table);
    for (long id : List.of(all.get(0), all.get(3))) {
      String path = table.metadata().location() + "/" + id + ".stats";
      table
          .iceberg()
          .updateStatistics()
          .setStatistics(new GenericStatisticsFile(id, path, 1, 1, List.of()))
          .commit();
    }
    lake.branch(branch + "-other", branch);
    List<String> files = filesOnDisk(table);

    assertThat(expire(new ExpireOptions(Duration.ZERO, 2, true)))
        .isEqualTo(new ExpireResult(null, 2, 2, List.of()));
    ExpireResult result = expire(new ExpireOptions(Duration.ZERO, 2, false));

    assertThat(result.commit()).hasToString(lake.head(branch));
    assertThat(snapshotsOf(table)).isEqualTo(all.subList(2, 4));
    assertThat(table.metadata().statisticsFiles())
        .map(file -> file.snapshotId())
        .containsExactly(all.get(3));
    assertThat(table.rows()).hasSize(8);
    assertThat(filesOnDisk(table)).containsAll(files);
    assertThat(snapshotsOf(lake.table(branch + "-other", "t"))).isEqualTo(all);
    assertThat(expire(new ExpireOptions(Duration.ZERO, 2, false)).commit()).isNull();
  }

  @Test
  void theTablesPropertiesAreTheDefaults() {
    TestTable table = create(TableShape.V2);
    commits(table, 4);

    assertThat(expire(ExpireOptions.DEFAULT))
        .isEqualTo(new ExpireResult(null, 0, 4, List.of("Kept 3 snapshots younger than 5d")));
    table.set(TableProperties.MAX_SNAPSHOT_AGE_MS, "0");
    table.set(TableProperties.MIN_SNAPSHOTS_TO_KEEP, "3");
    assertThat(expire(ExpireOptions.DEFAULT).keptSnapshots()).isEqualTo(3);
    table.set(TableProperties.MIN_SNAPSHOTS_TO_KEEP, "many");
    assertThatThrownBy(() -> expire(ExpireOptions.DEFAULT))
        .hasMessageContaining("min-snapshots-to-keep is many");
  }

  @Test
  void theTablesRefsKeepTheirSnapshots() {
    TestTable table = create(TableShape.V2);
    List<Long> ids = commits(table, 7);
    table
        .iceberg()
        .manageSnapshots()
        .createTag("audited", ids.get(0))
        .setMaxRefAgeMs("audited", 1)
        .createBranch("side", ids.get(3))
        .setMinSnapshotsToKeep("side", 2)
        .commit();

    ExpireResult result = expire(ALL);

    assertThat(snapshotsOf(table)).containsExactly(ids.get(0), ids.get(2), ids.get(3), ids.get(6));
    assertThat(table.metadata().refs()).containsOnlyKeys("main", "audited", "side");
    assertThat(result.notes())
        .containsExactly(
            "Kept 2 snapshots for the table's branch side",
            "Kept 1 snapshot for the table's tag audited");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"flink.job-id", "spark.sql.streaming.queryId", "kafka.connect.offsets.control.g"})
  void theWayToAWritersNewestMarkStaysWhole(String key) {
    TestTable table = create(TableShape.V2);
    commit(table, Map.of(key, "w"));
    commit(table, Map.of(key, "w"));
    table.fastAppend(rows("a", 1)).fastAppend(rows("a", 2));
    compact();
    List<Long> all = snapshotsOf(table);

    assertThat(expire(ALL).notes())
        .singleElement()
        .asString()
        .contains("3 snapshots", "can resume");
    assertThat(snapshotsOf(table)).isEqualTo(all.subList(1, 5));

    table.set(Expiry.WRITER_MAX_AGE_MS, "0");
    assertThat(expire(ALL).notes()).singleElement().asString().contains("loses its place");
    assertThat(snapshotsOf(table)).containsExactly(all.get(4));
  }

  @Test
  void aWriterIsForgottenAfterAWeekOfSilence() {
    TestTable table = create(TableShape.V2);
    commit(table, Map.of("flink.job-id", "one"));
    commit(table, Map.of("flink.job-id", "two"));
    Instant now = Instant.now();

    assertThat(new Expiry(table.metadata(), ALL, now.plus(Duration.ofDays(6))).expired()).isEmpty();
    assertThat(new Expiry(table.metadata(), ALL, now.plus(Duration.ofDays(8))).expired())
        .hasSize(1);
  }

  @Test
  void mergedSnapshotsAreAsOldAsTheirMerge() {
    TestTable table = create(TableShape.V2);
    long base = commit(table, Map.of());
    lake.branch(branch + "-etl", branch);
    commits(lake.table(branch + "-etl", "t"), 3);
    long written = System.currentTimeMillis();
    while (System.currentTimeMillis() <= written) {
      Thread.onSpinWait();
    }
    lake.merge(branch + "-etl", branch);

    Duration day = Duration.ofDays(1);
    Expiry expiry =
        new Expiry(
            table.metadata(),
            new ExpireOptions(day, null, false),
            Instant.ofEpochMilli(written).plus(day));

    assertThat(expiry.expired()).containsExactly(base);
  }

  @Test
  void aDamagedSnapshotThatARestoreLeftBehindCanGo() throws IOException {
    TestTable table = filled(TableShape.V2);
    List<Long> sound = snapshotsOf(table);
    String before = lake.head(branch);
    long damaged = commit(table, Map.of("flink.job-id", "w"));
    Files.writeString(pathOf(table.metadata().snapshot(damaged).manifestListLocation()), "junk");
    lake.catalog()
        .restores()
        .restore(lake.on(branch), MergeOptions.of(before), List.of(TestLake.name("t")));

    assertThat(expire(ExpireOptions.DEFAULT).notes())
        .anyMatch(note -> note.contains("1 snapshot") && note.contains("rolled back"));
    assertThat(snapshotsOf(table)).contains(damaged);
    expire(new ExpireOptions(Duration.ZERO, 100, false));

    assertThat(snapshotsOf(table)).isEqualTo(sound);
    assertThat(table.append(rows("a", 9)).rows()).hasSize(9);
  }

  @Test
  void bothKindsOfUpkeepPassProtection() {
    TestTable table = filled(TableShape.V2);
    lake.applyPolicy("branches: {%s: {direct-writes: false}}".formatted(branch));

    assertThatThrownBy(() -> table.append(rows("a", 9))).hasMessageContaining("protected");
    assertThat(compact().commit()).isNotNull();
    assertThat(expire(ALL).expiredSnapshots()).isEqualTo(4);
  }
}
