package io.moraine.core.merge;

import static io.moraine.core.testing.Row.ids;
import static io.moraine.core.testing.WriteMode.COPY_ON_WRITE;
import static io.moraine.core.testing.WriteMode.MERGE_ON_READ;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.testing.TableShape;
import io.moraine.format.merge.Rule;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a change travels, it applies once. */
class RoutesTest extends TwoBranches {
  @Test
  void aRepeatedMergeChangesNothing() {
    start(TableShape.V2);
    etl.append(c(5));
    main.append(c(6));
    String head = merge().head().toString();

    assertThat(lake.merge("etl", "main").status()).isEqualTo(MergeOutcome.Status.ALREADY_MERGED);
    assertThat(lake.head("main")).isEqualTo(head);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void crissCross(int version) {
    start(format(version));
    etl.set("theirs", "1").append(c(5), c(6));
    main.addColumn("n", Types.IntegerType.get()).append(c(7), c(8));
    assertMergesBothWays(a(1), a(2), b(3), b(4), c(5), c(6), c(7), c(8));
    etl.delete(MERGE_ON_READ, ids(7));
    main.delete(MERGE_ON_READ, ids(5));

    assertMergesBothWays(a(1), a(2), b(3), b(4), c(6), c(8));
  }

  @Test
  void afterACrissCrossAValueOnWhichTheBasesDifferIsNotGuessed() {
    start(TableShape.V2);
    etl.set("owner", "one");
    main.append(c(5));
    assertMergesBothWays(a(1), a(2), b(3), b(4), c(5));
    etl.iceberg().updateProperties().remove("owner").commit();
    main.append(c(6));

    assertConflict(ETL, Rule.PROPERTY, "owner");
  }

  @Test
  void rowsArriveThroughTwoBranches() {
    start(TableShape.V2);
    branch("feed", "main").append(c(5));
    etl.append(a(6));
    main.append(b(7));
    merge("feed", "etl");
    merge("feed", "main");
    main.compact();

    assertMergesBothWays(a(1), a(2), b(3), b(4), c(5), a(6), b(7));
  }

  @Test
  void rowsArriveByAPickAndAgainByAMerge() {
    start(TableShape.V2);
    etl.append(c(5)).append(c(6));
    landed(pick("etl"));
    main.delete(COPY_ON_WRITE, ids(6));

    assertMergesBothWays(a(1), a(2), b(3), b(4), c(5));
  }

  @Test
  void twoBranchesPickedOneCommit() {
    start(TableShape.V2);
    branch("feed", "main").append(c(5));
    etl.append(a(6));
    landed(lake.catalog().picks().cherryPick(lake.on("etl"), MergeOptions.of("feed")));
    landed(pick("feed"));

    merge();
    merge("feed", "main");

    assertThat(idsOf(main)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
  }

  @Test
  void aBranchArrivesRebasedAndAgainAsItWas() {
    start(TableShape.V2);
    etl.append(c(5)).delete(COPY_ON_WRITE, ids(1));
    lake.branch("copy", "etl");
    main.append(b(6));
    landed(lake.catalog().picks().rebase(lake.on("etl"), MergeOptions.of("main")));

    merge();
    merge("copy", "main");

    assertThat(idsOf(main)).containsExactly(2L, 3L, 4L, 5L, 6L);
  }
}
