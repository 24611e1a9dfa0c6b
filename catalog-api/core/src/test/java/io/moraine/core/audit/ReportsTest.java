package io.moraine.core.audit;

import static io.moraine.core.testing.Row.row;
import static io.moraine.core.testing.TestLake.CALLER;
import static io.moraine.core.testing.TestLake.name;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.entry.Name;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeOutcome.Status;
import io.moraine.core.merge.MergeSide;
import io.moraine.core.testing.TableShape;
import io.moraine.format.check.Finding;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A reported result counts for what it saw, and for nothing else. */
class ReportsTest extends GuardedLake {
  private static final String SQL = "{name: q, sql: 'select 1 where false'}";

  private String preview;

  @BeforeEach
  void auditABranch() {
    branchWith("etl", row(2, "a", "new"));
    protect(SQL);
    preview = audit(MergeOptions.of("etl")).verdict().preview().toString();
  }

  @Test
  void theLatestReportDecides() {
    assertThat(statuses(lake.merge("etl", "main"))).containsExactly("q PENDING");
    report(preview, "q", true);
    report(preview, "q", false);
    assertThat(statuses(lake.merge("etl", "main"))).containsExactly("q FAILED");
    report(preview, "q", true);
    assertThat(lake.merge("etl", "main").status()).isEqualTo(Status.MERGED);
  }

  @Test
  void aLaterWriteToTheSourceVoidsIt() {
    report(preview, "q", true);
    lake.table("etl", "orders").append(row(3, "a", "late"));

    assertThat(statuses(lake.merge("etl", "main"))).containsExactly("q PENDING");
    assertThat(lake.merge("etl~1", "main").status()).isEqualTo(Status.MERGED);
  }

  @Test
  void anotherDefinitionVoidsItAndOtherChangesOfThePolicyDoNot() {
    report(preview, "q", true);
    protect("{name: q, sql: 'select 2'}");
    assertThat(statuses(lake.merge("etl", "main"))).containsExactly("q PENDING");
    assertThatThrownBy(() -> report(preview, "q", true)).hasMessageContaining("has changed since");

    protect(SQL, "{name: ids, table: db.orders, unique: id}");
    assertThat(lake.merge("etl", "main").status()).isEqualTo(Status.MERGED);
  }

  @Test
  void itOutlastsCommitsOnTheTargetButNotAReset() {
    report(preview, "q", true);
    lake.catalog().namespaces().create(overriding("main"), Name.of("ns"), Map.of());
    MergeOutcome moved = lake.merge(MergeOptions.of("etl").asDryRun(), "main");
    assertThat(moved.status()).isEqualTo(Status.MERGEABLE);
    assertThat(moved.verdict().results().get(0).finding().message())
        .contains("the target has moved on");

    lake.catalog().refs().reset("main", "main~2", null, overriding("main").caller());
    assertThat(statuses(lake.merge("etl", "main"))).containsExactly("q PENDING");
  }

  @Test
  void itIsNotForOtherSidesOperationsOrTargets() {
    lake.create("etl", "more", TableShape.V2);
    report(
        audit(MergeOptions.of("etl").resolving(name("orders"), MergeSide.OURS))
            .verdict()
            .preview()
            .toString(),
        "q",
        true);
    assertThat(statuses(lake.merge("etl", "main"))).containsExactly("q PENDING");

    report(audit(MergeOptions.of("etl")).verdict().preview().toString(), "q", true);
    lake.branch("other", "main");
    lake.applyPolicy("branches: {'*': {checks: [%s]}}".formatted(SQL));
    assertThat(statuses(lake.merge("etl", "other"))).containsExactly("q PENDING");
    assertThat(
            statuses(lake.catalog().restores().restoreAll(lake.on("main"), MergeOptions.of("etl"))))
        .containsExactly("q PENDING");
  }

  @Test
  void aRevertIsReportedOnThePreviewOfItsRefusal() {
    MergeOptions undo = MergeOptions.of(lake.head("main"));
    String refused =
        lake.catalog().picks().revert(lake.on("main"), undo).verdict().preview().toString();
    assertThat(lake.table(refused, "orders").rows()).isEmpty();

    report(refused, "q", true);

    assertThat(lake.catalog().picks().revert(lake.on("main"), undo).status())
        .isEqualTo(Status.MERGED);
  }

  @Test
  void onlyAPreviewsReportedChecksCanBeReported() {
    assertThatThrownBy(() -> report("etl", "q", true)).hasMessage("etl is not a preview");
    assertThatThrownBy(() -> report(preview, "qq", true)).hasMessageContaining("had no check 'qq'");
    protect("{name: ids, table: db.orders, unique: id}");
    String other = audit(MergeOptions.of("etl")).verdict().preview().toString();
    assertThatThrownBy(() -> report(other, "ids", true))
        .hasMessageContaining("only the server can decide");
  }

  @Test
  void aLatePassOnAnOlderPreviewDoesNotUndoANewerFailure() {
    lake.catalog().namespaces().create(overriding("main"), Name.of("ns"), Map.of());
    String newer = previewOf("etl");
    report(newer, "q", false);

    assertThatThrownBy(() -> report(preview, "q", true)).hasMessageContaining("a later preview");
    assertThat(statuses(lake.merge("etl", "main"))).containsExactly("q FAILED");

    report(newer, "q", true);
    report(preview, "q", false);
    assertThat(statuses(lake.merge("etl", "main"))).containsExactly("q FAILED");
  }

  @Test
  void itIsVoidOnceTheSourcesRowsWouldLandUnderAnotherName() {
    report(preview, "q", true);
    lake.branch("swap", "main");
    lake.rename("swap", "orders", "live");
    publish("swap");

    MergeOutcome refused = lake.merge("etl", "main");

    assertThat(statuses(refused)).containsExactly("q PENDING");
    assertThat(refused.verdict().results().get(0).finding().message()).contains("db.live");
    publish("etl");
    assertThat(lake.table("main", "live").rows()).hasSize(2);
  }

  @Test
  void itIsVoidOnceAColumnIsRenamed() {
    report(preview, "q", true);
    lake.branch("swap", "main");
    lake.table("swap", "orders").iceberg().updateSchema().renameColumn("value", "amount").commit();
    publish("swap");

    assertThat(statuses(lake.merge("etl", "main"))).containsExactly("q PENDING");
  }

  @Test
  void itOutlastsNewRowsNewColumnsAndAPartOfTheSourceOnTheTarget() {
    lake.branch("stacked", "etl");
    lake.create("stacked", "more", TableShape.V2).append(row(1, "a", "more"));
    lake.table("stacked", "orders").append(row(4, "a", "stacked"));
    report(previewOf("stacked"), "q", true);
    publish("etl");
    branchWith("wider", row(3, "b", "other"));
    lake.table("wider", "orders").addColumn("note", Types.StringType.get());
    publish("wider");

    assertThat(statuses(lake.merge("stacked", "main"))).containsExactly("q PASSED");
  }

  private String previewOf(String source) {
    return audit(MergeOptions.of(source)).verdict().preview().toString();
  }

  private void publish(String source) {
    report(previewOf(source), "q", true);
    assertThat(lake.merge(source, "main").status()).isEqualTo(Status.MERGED);
  }

  private void report(String on, String check, boolean passed) {
    lake.catalog()
        .reports()
        .file(
            on,
            new Reports.Report(
                check, new Finding(passed, null, "seen", List.of(), List.of()), null, 0),
            CALLER);
  }
}
