package io.moraine.core.gc;

import static io.moraine.core.testing.Row.row;
import static io.moraine.core.testing.TestLake.CALLER;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.Catalog;
import io.moraine.core.access.Access;
import io.moraine.core.audit.Reports;
import io.moraine.core.entry.Name;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.merge.MergeConflict;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeSide;
import io.moraine.core.merge.MergeStep;
import io.moraine.core.revision.Glob;
import io.moraine.core.revision.Paging;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.core.write.WriteContext;
import io.moraine.format.check.Finding;
import io.moraine.format.merge.Rule;
import io.moraine.versionstore.ref.Ref;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class RetentionTest extends CollectedLake {
  @Test
  void keepsEveryStateThatARefHadWithinTheTime() {
    String old = lake.head("main");
    replaceRows(orders, SECOND);
    String atCutoff = lake.head("main");
    ahead = Duration.ofDays(20);
    replaceRows(orders, THIRD);
    ahead = Duration.ofDays(40);

    gc(Retention.DEFAULT);

    assertRows(atCutoff, "orders", SECOND);
    assertRows("main@" + Instant.now().plus(Duration.ofDays(11)), "orders", SECOND);
    assertRefused(ErrorCode.PAST_RETENTION, () -> lake.head(old))
        .hasMessageContaining("past retention");
    assertThat(files(".parquet")).hasSize(2);
  }

  @Test
  void aPatternSetsTheTimeForItsRefs() {
    Map<String, String> heads = new HashMap<>();
    for (String name : List.of("tmp/a", "etl", "tmp/keep")) {
      lake.branch(name, "main");
      lake.table(name, "orders").append(SECOND);
      heads.put(name, lake.head(name));
      deleteRef(name);
    }
    ahead = Duration.ofDays(2);

    GcReport report =
        gc(
            new Retention(
                Duration.ofDays(30),
                Map.of(
                    new Glob("tmp/*"),
                    Duration.ofDays(1),
                    new Glob("*/keep"),
                    Duration.ofDays(3))));

    assertRefused(ErrorCode.PAST_RETENTION, () -> lake.head(heads.get("tmp/a")));
    assertRows(heads.get("tmp/keep"), "orders", FIRST, SECOND);
    lake.branch("etl", heads.get("etl"));
    assertRows("etl", "orders", FIRST, SECOND);
    assertThat(report.pins())
        .filteredOn(pin -> pin.reason() == GcReport.Reason.DELETED)
        .map(GcReport.Pin::ref)
        .containsExactlyInAnyOrder("etl", "tmp/keep");
  }

  @Test
  void aLongerRetentionBringsNothingBack() {
    String old = lake.head("main");
    replaceRows(orders, SECOND);
    gc();

    gc(Retention.DEFAULT);

    assertRefused(ErrorCode.PAST_RETENTION, () -> lake.head(old));
    assertRows("main", "orders", SECOND);
  }

  @Test
  void everyUseOfAnExpiredCommitSaysWhy() {
    lake.branch("etl", "main");
    lake.table("etl", "orders").append(THIRD);
    String lost = lake.head("etl");
    ahead = Duration.ofHours(1);
    deleteRef("etl");
    String ancestor = lake.head("main");
    replaceRows(orders, SECOND);
    gc();
    Catalog catalog = lake.catalog();
    WriteContext main = lake.on("main");
    Name name = TestLake.name("orders");

    for (String old :
        List.of(
            lost,
            lost.substring(0, 9),
            ancestor,
            "main~1",
            "etl@" + Instant.now().plusSeconds(600))) {
      for (ThrowingCallable use :
          List.<ThrowingCallable>of(
              () -> lake.table(old, "orders").rows(),
              () -> lake.table("main", "orders@" + old).rows(),
              () -> lake.branch("new", old),
              () -> catalog.refs().create(Ref.Kind.TAG, "new", old, CALLER),
              () -> catalog.refs().reset("main", old, null, CALLER),
              () -> lake.merge(old, "main"),
              () -> catalog.picks().revert(main, MergeOptions.of(old)),
              () -> catalog.picks().cherryPick(main, MergeOptions.of(old)),
              () -> catalog.picks().rebase(main, MergeOptions.of(old)),
              () -> catalog.restores().restore(main, MergeOptions.of(old), List.of(name)),
              () -> catalog.tables().cloneTable(main, name, old, TestLake.name("copy")),
              () -> catalog.diffs().between(Access.ALL, old, "main", Paging.ALL))) {
        assertRefused(ErrorCode.PAST_RETENTION, use);
      }
    }
    assertRefused(
        ErrorCode.PAST_RETENTION, () -> catalog.picks().revert(main, MergeOptions.of("main")));
    assertThat(catalog.logs().of(Access.ALL, "main", Paging.ALL).items())
        .map(commit -> commit.id().toString())
        .contains(ancestor)
        .doesNotContain(lost);
    assertThat(catalog.logs().ofTable(Access.ALL, "main", name, Paging.ALL).items()).hasSize(4);
  }

  @Test
  void unmergedChangesStillMergeAfterBothSidesHaveExpiredThem() {
    lake.branch("etl", "main");
    lake.table("etl", "orders").append(SECOND).compact().maintenance().expireAllBut(1);
    orders.append(THIRD).compact().maintenance().expireAllBut(1);

    gc();

    assertThat(
            lake.catalog()
                .diffs()
                .between(
                    Access.ALL,
                    lake.catalog()
                        .logs()
                        .relate(Access.ALL, "main", "etl")
                        .mergeBases()
                        .get(0)
                        .id()
                        .toString(),
                    "etl",
                    Paging.ALL)
                .page()
                .items())
        .hasSize(1);
    assertThat(lake.merge("etl", "main").status()).isEqualTo(MergeOutcome.Status.MERGED);
    assertRows("main", "orders", FIRST, SECOND, THIRD);
    deleteRef("etl");
    replaceRows(orders, FIRST);
    gc();
    assertThat(files(".parquet")).hasSize(1);
  }

  @Test
  void standingBranchesGoOnMergingWithoutEverCatchingUp() {
    List<String> branches = List.of("left", "right");
    branches.forEach(branch -> lake.branch(branch, "main"));
    for (int day = 0; day < 100; day += 20) {
      ahead = Duration.ofDays(day);
      gc(Retention.DEFAULT);
      for (String branch : branches) {
        lake.table(branch, "orders").append(row(10 + day, branch, "x"));
        assertThat(lake.merge(branch, "main").conflicts()).isEmpty();
      }
    }
    assertThat(orders.rows()).hasSize(11);
  }

  @Test
  void aShortLivedBranchsChangesLastAsLongAsTheirMerge() {
    orders.append(SECOND);
    String mistake = lake.head("main");
    lake.branch("tmp", "main");
    orders.append(row(4, "b", "x"));
    lake.table("tmp", "orders").append(THIRD).append(row(5, "c", "x"));
    lake.merge("tmp", "main");
    deleteRef("tmp");

    gc(new Retention(Duration.ofDays(7), Map.of(new Glob("tmp"), Duration.ZERO)));

    assertThat(lake.catalog().picks().revert(lake.on("main"), MergeOptions.of(mistake)).conflicts())
        .isEmpty();
    assertRows("main", "orders", FIRST, THIRD, row(4, "b", "x"), row(5, "c", "x"));
  }

  @Test
  void anUnmergedDropStillGivesWayToUpkeep() {
    orders.append(SECOND);
    lake.branch("etl", "main");
    lake.drop("etl", "orders");
    orders.compact().maintenance().expireAllBut(1);
    orders.compact().maintenance().expireAllBut(1);

    gc();

    assertThat(lake.merge("etl", "main").conflicts()).isEmpty();
    assertThat(lake.exists("main", "orders")).isFalse();
  }

  @Test
  void twoBranchesStillMergeATableThatMainNeverHad() {
    lake.branch("dev", "main");
    lake.create("dev", "new", TableShape.V2).append(FIRST);
    lake.branch("etl", "dev");
    lake.table("etl", "new").append(SECOND).append(row(4, "b", "x")).maintenance().expireAllBut(1);
    lake.table("dev", "new").append(THIRD).compact().maintenance().expireAllBut(1);

    gc();

    assertThat(lake.merge("etl", "dev").status()).isEqualTo(MergeOutcome.Status.MERGED);
    assertRows("dev", "new", FIRST, SECOND, THIRD, row(4, "b", "x"));
  }

  @Test
  void aBranchThatIsOnlyBehindPinsNoHistoryAndCanCatchUp() {
    lake.branch("idle", "main");
    replaceRows(orders, SECOND);
    replaceRows(orders, THIRD);

    gc();

    assertThat(files(".parquet")).hasSize(2);
    assertThat(lake.merge("main", "idle").warnings())
        .singleElement()
        .asString()
        .contains("taken whole", "past retention");
    assertRows("idle", "orders", THIRD);
  }

  @Test
  void aWriteOnABranchThatIsTooFarBehindConflicts() {
    lake.branch("idle", "main");
    replaceRows(orders, SECOND);
    replaceRows(orders, THIRD);
    gc();
    lake.table("idle", "orders").append(row(4, "b", "late"));

    assertThat(lake.merge("idle", "main").conflicts())
        .map(MergeConflict::rule)
        .containsExactly(Rule.PAST_RETENTION);
    assertThat(
            lake.merge(
                    MergeOptions.of("idle").resolving(TestLake.name("orders"), MergeSide.THEIRS),
                    "main")
                .status())
        .isEqualTo(MergeOutcome.Status.MERGED);
    assertRows("main", "orders", FIRST, row(4, "b", "late"));
  }

  @Test
  void twoBranchesMergeAfterTheirBaseHasExpired() {
    lake.branch("dev", "main");
    lake.create("dev", "left", TableShape.V2);
    lake.branch("etl", "dev");
    String base = lake.head("dev");
    lake.table("dev", "left").append(FIRST);
    lake.create("etl", "right", TableShape.V2).append(SECOND);
    gc();
    assertRefused(ErrorCode.PAST_RETENTION, () -> lake.head(base));

    assertThat(lake.merge("etl", "dev").steps())
        .map(MergeStep::name)
        .containsExactly(TestLake.name("right"));
    assertRows("dev", "left", FIRST);
    assertRows("dev", "right", SECOND);
  }

  @Test
  void aRebasesCommitsStayAndThoseOfItsDryRunGo() {
    lake.branch("etl", "main");
    lake.table("etl", "orders").append(SECOND).append(row(4, "a", "x"));
    orders.append(THIRD);
    lake.catalog().picks().rebase(lake.on("etl"), MergeOptions.of("main").asDryRun());
    assertThat(verify().problems()).isEmpty();
    lake.catalog().picks().rebase(lake.on("etl"), MergeOptions.of("main"));

    assertThat(gc(Retention.DEFAULT).expiredCommits()).isEqualTo(2);

    assertRows("etl~1", "orders", FIRST, SECOND, THIRD);
  }

  @Test
  void checksAndPreviewsOutliveWhatTheyRemember() {
    lake.applyPolicy(
        "branches: {main: {checks: [{name: ids, table: db.orders, unique: id}, {name: dbt,"
            + " external: true}]}}");
    lake.branch("etl", "main");
    lake.table("etl", "orders").append(SECOND);
    orders.append(THIRD);
    String preview = lake.merge("etl", "main").verdict().preview().toString();
    pass(preview);
    gc(Retention.DEFAULT);
    assertRows(preview, "orders", FIRST, SECOND, THIRD);

    gc();

    assertRefused(ErrorCode.PAST_RETENTION, () -> pass(preview));
    MergeOutcome again = lake.merge("etl", "main");
    assertThat(again.verdict().summary()).isEqualTo("1 pending (dbt), 1 passed");
    pass(again.verdict().preview().toString());
    assertThat(lake.merge("etl", "main").status()).isEqualTo(MergeOutcome.Status.MERGED);
    deleteRef("etl");
    replaceRows(orders, FIRST);
    gc();
    lake.branch("next", "main");
    lake.table("next", "orders").append(SECOND);
    assertThat(lake.merge("next", "main").verdict().summary())
        .isEqualTo("1 pending (dbt), 1 passed");
  }

  private void pass(String preview) {
    lake.catalog()
        .reports()
        .file(
            preview,
            new Reports.Report("dbt", new Finding(true, null, "", List.of(), List.of()), null, 0),
            CALLER);
  }
}
