package io.moraine.core.merge;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.WriteMode.COPY_ON_WRITE;
import static io.moraine.core.testing.WriteMode.MERGE_ON_READ;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.error.CatalogException;
import io.moraine.core.gc.GcOptions;
import io.moraine.core.gc.Retention;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.merge.Rule;
import io.moraine.format.upkeep.JobMonitor;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Cherry-pick and rebase. */
class PicksTest extends TwoBranches {
  @Test
  void aPickTakesOneCommitOnce() {
    start(TableShape.V2);
    etl.append(c(5)).delete(MERGE_ON_READ, ids(1)).append(c(6));

    landed(pick("etl~1"));

    assertThat(idsOf(main)).containsExactly(2L, 3L, 4L);
    assertThat(pick("etl~1").status()).isEqualTo(MergeOutcome.Status.ALREADY_MERGED);
  }

  @ParameterizedTest
  @CsvSource({"3,MERGE_ON_READ,ROWS", "2,MERGE_ON_READ,ROWS", "2,COPY_ON_WRITE,FILE"})
  void aPickThatEmbedsASkippedDeleteIsRefused(int version, WriteMode mode, Rule rule) {
    start(format(version));
    String file = fileOf(main, 1);
    etl.delete(MERGE_ON_READ, ids(1)).delete(mode, ids(2));

    assertBetween(refusedPick(rule, file, "earlier commit"), "etl~1", "etl");
  }

  @Test
  void aPickNeedsTheFileThatItChanges() {
    start(TableShape.V2);
    String file = fileOf(etl.append(c(5), c(6)), 5);
    etl.delete(MERGE_ON_READ, ids(5));

    refusedPick(Rule.FILE, file);
  }

  @Test
  void aPickNeedsTheColumnThatItWrites() {
    start(TableShape.V2);
    etl.addColumn("n", Types.IntegerType.get()).append(c(5).with("n", 1));

    refusedPick(Rule.SCHEMA, "column n ");
  }

  @Test
  void aPickDoesNotBlankAColumnThatASkippedCommitDropped() {
    create(TableShape.V2).addColumn("n", Types.IntegerType.get()).append(c(5), c(6).with("n", 1));
    fork();
    etl.iceberg().updateSchema().deleteColumn("n").commit();
    etl.delete(COPY_ON_WRITE, ids(5));

    refusedPick(Rule.SCHEMA, "column n ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"file", "position", "equality"})
  void aPickDoesNotRepeatAKeyThatASkippedCommitDeleted(String delete) {
    start(TableShape.V2.keyed());
    switch (delete) {
      case "file" -> etl.deleteFilesWith(ids(1));
      case "position" -> etl.delete(MERGE_ON_READ, ids(1));
      default -> etl.equalityDelete(a(1));
    }
    etl.append(c(9)).append(c(1));

    assertBetween(refusedPick(Rule.KEY, "id=1"), "etl~2", "etl");
    landed(pick("etl~1"));
  }

  @Test
  void aPickNeedsItsTable() {
    fork();
    lake.create("etl", "t", TableShape.V2).append(a(1));

    refusedPick(Rule.DROPPED, "does not have it");
    landed(pick("etl~1"));
    landed(pick("etl"));
    assertThat(main.rows()).containsExactly(a(1));
  }

  @Test
  void aMergeCommitCannotBePicked() {
    start(TableShape.V2);
    main.append(c(5));
    merge("main", "etl");

    assertThatThrownBy(() -> pick("etl"))
        .isInstanceOf(CatalogException.class)
        .hasMessageContaining("is a merge");
  }

  @Test
  void aRebaseMakesEachCommitAgainAndDropsMerges() {
    start(TableShape.V2);
    etl.addColumn("n", Types.IntegerType.get()).append(c(5).with("n", 1), c(6));
    main.append(a(7));
    merge("main", "etl");
    etl.delete(MERGE_ON_READ, ids(6, 7));
    main.append(b(8));

    landed(rebase(MergeOptions.of("main")));

    assertThat(lake.head("etl~3")).isEqualTo(lake.head("main"));
    assertThat(etl.rows()).containsExactly(a(1), a(2), b(3), b(4), c(5).with("n", 1), b(8));
    assertThat(rebase(MergeOptions.of("main")).status())
        .isEqualTo(MergeOutcome.Status.ALREADY_MERGED);
  }

  @Test
  void aRebaseIsAllOrNothing() {
    start(TableShape.V2);
    String file = fileOf(main, 1);
    etl.append(c(5)).delete(COPY_ON_WRITE, ids(1));
    main.compact();

    assertBetween(
        refused("etl", () -> rebase(MergeOptions.of("main")), Rule.FILE, file), "main", "etl");
  }

  @Test
  void severalPicksThatConflictAreCountedUnlessTheyAreADryRun() {
    start(TableShape.V2);
    etl.set("owner", "one").append(c(5));
    main.set("owner", "other");

    for (MergeOptions last : List.of(ETL.asDryRun(), ETL)) {
      refused(
          "main",
          () -> lake.catalog().picks().cherryPickAll(lake.on("main"), List.of("etl~1"), last),
          Rule.PROPERTY);
    }

    assertThat(lake.catalog().activity().mergeConflicts()).isEqualTo(1);
  }

  @Test
  void aDryRebaseKeepsNoFile() {
    start(TableShape.V2);
    etl.append(c(5)).append(c(6));
    main.append(c(7));
    String head = lake.head("etl");
    Set<Path> files = warehouseFiles();

    assertThat(rebase(MergeOptions.of("main").asDryRun()).status())
        .isEqualTo(MergeOutcome.Status.MERGEABLE);
    assertThat(lake.head("etl")).isEqualTo(head);
    assertThat(warehouseFiles()).isEqualTo(files);
  }

  @Test
  void aRebaseDoesNotLoseAResolution() {
    start(TableShape.V2);
    etl.append(c(5));
    main.append(c(6));
    landed(lake.merge(MergeOptions.of("main").resolving(T, MergeSide.OURS), "etl"));
    main.append(c(7));

    refused("etl", () -> rebase(MergeOptions.of("main")), Rule.RESOLVED, "--ours");
  }

  /** One that does not land leaves commits on no branch, which the next collection frees. */
  private MergeOutcome rebase(MergeOptions options) {
    MergeOutcome outcome = lake.catalog().picks().rebase(lake.on("etl"), options);
    lake.catalog()
        .collector()
        .collect(new GcOptions(Retention.DEFAULT, Duration.ZERO, false, false), JobMonitor.NONE);
    return outcome;
  }

  private MergeConflict refusedPick(Rule rule, String... named) {
    return refused("main", () -> pick("etl"), rule, named);
  }
}
