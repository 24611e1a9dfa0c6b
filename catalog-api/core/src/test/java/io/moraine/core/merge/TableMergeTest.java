package io.moraine.core.merge;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.testing.Row;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.testing.WriteMode;
import io.moraine.format.merge.Isolation;
import io.moraine.format.merge.Rule;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What two sides did to one table comes together, in either direction. */
class TableMergeTest {
  @TempDir Path folder;
  private TestLake lake;

  @BeforeEach
  void open() {
    lake = new TestLake(folder);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  static Stream<TableShape> shapes() {
    return Stream.of(
        TableShape.V1,
        TableShape.V2,
        TableShape.V3,
        TableShape.V2.keyed(),
        TableShape.V3.unpartitioned());
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void mergesAppendsAndDeletesBackAndForth(TableShape shape) {
    lake.create("main", "t", shape).append(row(1, "a", "x"), row(2, "a", "x"));
    lake.branch("etl", "main");
    lake.table("etl", "t").delete(WriteMode.COPY_ON_WRITE, ids(1)).append(row(3, "b", "x"));
    lake.table("main", "t").append(row(4, "c", "x"));
    MergeOptions options =
        MergeOptions.of("etl")
            .with(shape.isPartitioned() ? Isolation.PARTITION : Isolation.SNAPSHOT);

    MergeOutcome outcome = lake.merge(options, "main");
    lake.merge("main", "etl");

    assertThat(outcome.conflicts()).isEmpty();
    assertThat(outcome.steps())
        .extracting(MergeStep::action)
        .containsExactly(MergeStep.Action.REPLAYED);
    for (String branch : List.of("main", "etl")) {
      assertThat(lake.table(branch, "t").rows())
          .containsExactly(row(2, "a", "x"), row(3, "b", "x"), row(4, "c", "x"));
    }
  }

  @Test
  void tellsACopyOnWriteDeleteFromAnUpdateByItsRows() {
    lake.create("main", "t", TableShape.V2)
        .append(row(1, "a", "x"), row(2, "a", "x"), row(3, "a", "x"));
    lake.branch("delete", "main");
    lake.branch("overwrite", "main");
    lake.table("delete", "t").delete(WriteMode.COPY_ON_WRITE, ids(1));
    lake.table("overwrite", "t").overwrite("a", row(2, "a", "y"));
    lake.table("main", "t").append(row(4, "a", "x"));

    assertThat(lake.merge("overwrite", "main").conflicts())
        .extracting(MergeConflict::rule)
        .containsExactly(Rule.PARTITION_ISOLATION);
    assertThat(lake.merge("delete", "main").conflicts()).isEmpty();
    assertThat(lake.table("main", "t").rows()).extracting(Row::id).containsExactly(2L, 3L, 4L);
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void revertsPicksRebasesAndRestores(TableShape shape) {
    lake.create("main", "t", shape).append(row(1, "a", "x"), row(2, "a", "x"));
    String start = lake.head("main");
    lake.branch("etl", "main");
    lake.table("main", "t").delete(WriteMode.COPY_ON_WRITE, ids(1)).append(row(3, "b", "x"));
    lake.table("etl", "t").append(row(4, "c", "x")).append(row(5, "c", "x"));
    Picks picks = lake.catalog().picks();

    assertThat(picks.revert(lake.on("main"), MergeOptions.of("main~1")).conflicts()).isEmpty();
    assertThat(idsOn("main")).containsExactly(1L, 2L, 3L);
    assertThat(picks.cherryPick(lake.on("main"), MergeOptions.of("etl")).conflicts()).isEmpty();
    assertThat(idsOn("main")).containsExactly(1L, 2L, 3L, 5L);
    assertThat(picks.rebase(lake.on("etl"), MergeOptions.of("main")).conflicts()).isEmpty();
    assertThat(idsOn("etl")).containsExactly(1L, 2L, 3L, 4L, 5L);
    assertThat(lake.merge("etl", "main").conflicts()).isEmpty();
    assertThat(idsOn("main")).containsExactly(1L, 2L, 3L, 4L, 5L);
    lake.catalog().restores().restoreAll(lake.on("main"), MergeOptions.of(start));
    assertThat(idsOn("main")).containsExactly(1L, 2L);
    assertThat(
            lake.catalog().restores().restoreAll(lake.on("main"), MergeOptions.of(start)).status())
        .isEqualTo(MergeOutcome.Status.ALREADY_MERGED);
  }

  private List<Long> idsOn(String branch) {
    return lake.table(branch, "t").rows().stream().map(Row::id).toList();
  }
}
