package io.moraine.core.access;

import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.core.audit.Reports;
import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.merge.MergeSide;
import io.moraine.core.merge.MergeStep;
import io.moraine.core.ref.Lifetime;
import io.moraine.core.write.Caller;
import io.moraine.core.write.WriteContext;
import io.moraine.format.check.Finding;
import io.moraine.versionstore.ref.Ref;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class RefMovesTest extends SharedLake {
  private static final Access ANN = ann("read main db", "write dev/* db");
  private static final Set<Ref.Kind> ANY = EnumSet.allOf(Ref.Kind.class);

  private MergeOutcome merge(Access access, String source, String target) {
    return catalog.merges().merge(on(target, access), MergeOptions.of(source));
  }

  @Test
  void noMoveBringsATableToWhereItsCallerCouldReadIt() {
    Access access = ann("read main db", "write dev/*", "merge dev/*");
    assertDenied("read on the ref main in every namespace", () -> branch(access, "dev/a", "main"));
    assertDenied("a ref that has the commit", () -> branch(access, "dev/a", lake.head("main")));
    assertDenied(
        "read on the ref main",
        () -> catalog.refs().create(Ref.Kind.TAG, "dev/a", "main", caller(access)));

    lake.branch("dev/a", "main~5");
    WriteContext context = on("dev/a", access);
    String missing = "read on the ref main in the namespace hr";
    assertDenied(missing, () -> merge(access, "main", "dev/a"));
    assertDenied(missing, () -> catalog.merges().audit(context, MergeOptions.of("main")));
    assertDenied(missing, () -> catalog.refs().reset("dev/a", "main", null, caller(access)));
    assertDenied(missing, () -> catalog.picks().rebase(context, MergeOptions.of("main")));
    assertDenied(missing, () -> catalog.picks().cherryPick(context, MergeOptions.of("main~3")));
    assertDenied(
        missing,
        () -> catalog.restores().restore(context, MergeOptions.of("main"), List.of(SALARIES)));
    assertDenied(missing, () -> catalog.restores().restoreAll(context, MergeOptions.of("main")));

    // The history would come along.
    catalog.relations().drop(lake.on("main"), EntryKind.TABLE, SALARIES);
    catalog.namespaces().drop(lake.on("main"), Name.of("hr"));
    assertDenied(missing, () -> merge(access, "main", "dev/a"));
  }

  @Test
  void aMergeNeedsItsGrantWhereverItChangesAnything() {
    branch(ANN, "dev/a", "main");
    lake.table("dev/a", ORDERS).append(row(2, "a", "new"));
    assertDenied(
        "a grant of merge on the ref main",
        () -> merge(ann("write main", "read dev/*"), "dev/a", "main"));
    assertThat(
            catalog.merges().merge(on("main", ANN), MergeOptions.of("dev/a").asDryRun()).status())
        .isEqualTo(MergeOutcome.Status.MERGEABLE);

    Access publisher = ann("read main", "merge main db", "write dev/* db");
    lake.table("main", SALARIES).append(row(2, "a", "secret"));
    lake.merge("main", "dev/a");
    assertThat(merge(publisher, "dev/a", "main").status()).isEqualTo(MergeOutcome.Status.MERGED);

    lake.table("dev/a", SALARIES).append(row(3, "a", "secret"));
    assertDenied(
        "read on the ref dev/a in the namespace hr", () -> merge(publisher, "dev/a", "main"));
    assertDenied(
        "merge on the ref main in the namespace hr",
        () -> merge(ann("read *", "merge main db"), "dev/a", "main"));
    assertDenied(
        "the namespace hr",
        () -> catalog.merges().merge(on("main", ANN), MergeOptions.of("dev/a").asDryRun()));
  }

  @Test
  void theCreatorUpdatesHerBranchWithoutSeeingWhatIsHidden() {
    branch(ANN, "dev/a", "main");
    branch(ANN, "dev/b", "main");
    lake.branch("dev/other", "main");
    lake.table("dev/b", ORDERS).append(row(3, "a", "mine"));
    lake.table("main", SALARIES).append(row(2, "a", "secret"));
    lake.table("main", ORDERS).append(row(2, "a", "new"));

    assertThat(merge(ANN, "main", "dev/a").steps())
        .extracting(MergeStep::name)
        .containsExactly(ORDERS);
    assertThat(lake.table("dev/a", SALARIES).rows()).hasSize(2);
    assertThat(catalog.picks().rebase(on("dev/b", ANN), MergeOptions.of("main")).status())
        .isEqualTo(MergeOutcome.Status.MERGED);
    assertDenied("merge on the ref dev/other", () -> merge(ANN, "main", "dev/other"));
    assertDenied(
        "the namespace hr",
        () -> catalog.restores().restoreAll(on("dev/a", ANN), MergeOptions.of("main~2")));
    assertThat(
            catalog
                .restores()
                .restore(on("dev/a", ANN), MergeOptions.of("main~2"), List.of(ORDERS))
                .status())
        .isEqualTo(MergeOutcome.Status.MERGED);
  }

  @Test
  void aTableThatWasMovedOutOfSightCannotBeFetchedBack() {
    branch(ANN, "dev/a", "main");
    branch(ANN, "dev/b", "main");
    Name hidden = Name.of("hr", "salaries2");
    move("main", ORDERS, hidden);
    String rename = lake.head("main");
    lake.table("main", hidden).append(row(2, "a", "secret"));

    move("dev/a", ORDERS, Name.of("db", "mine"));
    assertDenied("the namespace hr", () -> merge(ANN, "main", "dev/a"));
    assertDenied(
        "the namespace hr",
        () -> catalog.picks().rebase(on("dev/a", ANN), MergeOptions.of("main")));
    assertDenied(
        "the namespace hr",
        () ->
            catalog.restores().restore(on("dev/b", ANN), MergeOptions.of("main"), List.of(ORDERS)));
    assertThat(merge(ANN, "main", "dev/b").steps()).isEmpty();
    assertDenied(
        "the namespace hr",
        () -> catalog.picks().revert(on("dev/b", ANN), MergeOptions.of(rename)));
  }

  @Test
  void aConflictInAHiddenTableIsADenial() {
    branch(ANN, "dev/a", "main");
    lake.table("dev/a", SALARIES).set("owner", "one");
    lake.table("main", SALARIES).set("owner", "other");
    assertDenied("the namespace hr", () -> merge(ANN, "main", "dev/a"));
    assertDenied(
        "the namespace hr",
        () ->
            catalog
                .merges()
                .merge(
                    on("dev/a", ANN),
                    MergeOptions.of("main").resolving(SALARIES, MergeSide.THEIRS)));
  }

  @Test
  void onlyTheCreatorOrAWriterOfEverythingDiscardsARef() {
    branch(ANN, "dev/a", "main");
    lake.branch("dev/other", "main");
    String missing = "write on the ref dev/other in every namespace";
    Lifetime soon = Lifetime.parse(null, "1h", null, Instant.now());
    assertDenied(missing, () -> catalog.refs().delete(ANY, "dev/other", null, caller(ANN)));
    assertDenied(missing, () -> catalog.refs().reset("dev/other", "main~1", null, caller(ANN)));
    assertDenied(
        missing, () -> catalog.picks().rebase(on("dev/other", ANN), MergeOptions.of("main")));
    assertDenied(missing, () -> catalog.lifetimes().set("dev/other", soon, caller(ANN)));
    assertDenied("write on the ref feature", () -> branch(ANN, "feature", "main"));

    catalog.refs().reset("dev/a", "main~1", null, caller(ANN));
    catalog.lifetimes().set("dev/a", soon, caller(ANN));
    assertDenied(
        "write on the ref dev/a",
        () -> catalog.refs().delete(ANY, "dev/a", null, caller(ann("read *"))));
    catalog.refs().delete(ANY, "dev/a", null, caller(ANN));
    catalog.refs().delete(ANY, "dev/other", null, caller(ann("write dev/*")));
    lake.branch("dev/a", "main");
    assertDenied(
        "someone else created", () -> catalog.refs().delete(ANY, "dev/a", null, caller(ANN)));
  }

  @Test
  void anOverrideNeedsAdminOnTheRef() {
    protectMain("");
    Function<Access, WriteContext> overriding =
        access -> WriteContext.of("main", new Caller("ann", "test", "an outage", access));
    assertDenied(
        "admin on the ref main in every namespace",
        () ->
            catalog
                .relations()
                .drop(overriding.apply(ann("write *", "admin main db")), EntryKind.TABLE, ORDERS));
    catalog.relations().drop(overriding.apply(ann("admin main")), EntryKind.TABLE, ORDERS);
    assertThat(lake.exists("main", "orders")).isFalse();
  }

  @Test
  void aReportNeedsItsGrantForAllThatThePreviewChanges() {
    lake.branch("etl", "main");
    lake.table("etl", SALARIES).append(row(2, "a", "secret"));
    protectMain("{name: review, external: true}");
    String preview = lake.merge("etl", "main").verdict().preview().toString();
    var report =
        new Reports.Report(
            "review", new Finding(true, null, "fine", List.of(), List.of()), null, 0);
    assertDenied(
        "report on the ref main",
        () -> catalog.reports().file(preview, report, caller(ann("merge *"))));
    assertDenied(
        "report on the ref main in the namespace hr",
        () -> catalog.reports().file(preview, report, caller(ann("read *", "report main db"))));
    catalog.reports().file(preview, report, caller(ann("read etl hr", "report main hr")));
    assertThat(lake.merge("etl", "main").status()).isEqualTo(MergeOutcome.Status.MERGED);
  }

  @Test
  void aNestedNamespaceBringsItsParentsThroughAMerge() {
    Access access = ann("merge main teams.red", "write dev/* teams.red");
    branch(access, "dev/a", "main");
    catalog.namespaces().create(on("dev/a", access), Name.of("teams", "red"), Map.of());
    assertDenied(
        "the namespace teams",
        () ->
            catalog
                .namespaces()
                .updateProperties(
                    on("dev/a", access), Name.of("teams"), Map.of("a", "b"), List.of()));
    assertThat(merge(access, "dev/a", "main").status()).isEqualTo(MergeOutcome.Status.MERGED);
  }
}
