package io.moraine.core.access;

import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.history.EntryDelta;
import io.moraine.core.history.LogFilter;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeOutcome;
import io.moraine.core.revision.Paging;
import io.moraine.core.revision.Search;
import io.moraine.core.revision.Sights;
import io.moraine.core.rows.Rows;
import io.moraine.core.testing.TableShape;
import io.moraine.core.testing.TestLake;
import io.moraine.format.rowdiff.RowTotals;
import io.moraine.versionstore.graph.Commit;
import io.moraine.versionstore.ref.Ref;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class ReadsTest extends SharedLake {
  private static final Access ANN = ann("read main db");

  private void load(Access access, String revision, Name table) {
    assertThat(catalog.tables().load(access, revision, table).metadata().currentSnapshot())
        .isNotNull();
  }

  private List<String> entries(Access access, String revision, Paging paging) {
    return catalog.namespaces().listAll(access, revision, Name.TOP, paging).items().stream()
        .map(entry -> entry.name().toString())
        .toList();
  }

  @Test
  void aDenialDoesNotTellWhetherTheNameExists() {
    load(ANN, "main", ORDERS);
    for (Name name : List.of(SALARIES, Name.of("hr", "nothing"))) {
      assertDenied(
          "the grant read on the ref main in the namespace hr", () -> load(ANN, "main", name));
    }
    lake.branch("etl", "main");
    for (String revision : List.of("etl", "etl~1", "etl@2100-01-01", "nothing")) {
      assertDenied("a grant of read on the ref ", () -> load(ANN, revision, ORDERS));
    }
    assertDenied("read on the ref main", () -> load(ann(), "main", ORDERS));
  }

  @Test
  void everySpellingOfARevisionHasTheSameScope() {
    lake.table("main", ORDERS).append(row(2, "a", "new"));
    for (String revision :
        List.of(
            "main~1",
            "main@2100-01-01",
            lake.head("main"),
            lake.head("main~1").substring(0, 12),
            lake.head("main") + "~")) {
      load(ANN, revision, ORDERS);
      load(ANN, "main", Name.of("db", "orders@" + revision));
      assertDenied("the namespace hr", () -> load(ANN, revision, SALARIES));
      assertDenied(
          "the namespace hr", () -> load(ANN, "main", Name.of("hr", "salaries@" + revision)));
    }
  }

  @Test
  void aCommitHasTheGrantsOfTheRefsThatHaveIt() {
    lake.branch("etl", "main");
    lake.table("etl", ORDERS).append(row(2, "a", "unpublished"));
    String commit = lake.head("etl");
    assertDenied("a ref that has the commit", () -> load(ANN, commit, ORDERS));
    assertDenied(
        "a ref that has the commit", () -> load(ANN, "main", Name.of("db", "orders@" + commit)));
    assertDenied("the ref etl", () -> load(ANN, "main", Name.of("db", "orders@etl")));

    String before = lake.head("main");
    lake.merge("etl", "main");
    load(ANN, commit, ORDERS);
    catalog.refs().reset("main", before, null, TestLake.CALLER);
    assertDenied("a ref that has the commit", () -> load(ANN, commit, ORDERS));
  }

  @Test
  void aPatternThatMatchesTheDigitsOfAnIdGivesNothing() {
    String commit = lake.head("main");
    assertDenied(
        "a ref that has the commit",
        () -> load(ann("read " + commit.charAt(0) + "*"), commit, SALARIES));
  }

  @Test
  void listsHoldWhatIsInScopeAndTheWayToIt() {
    catalog.namespaces().create(lake.on("main"), Name.of("hr", "public"), Map.of());
    Access access = ann("read main hr.public");
    assertThat(entries(ANN, "main", Paging.ALL)).containsExactly("db", "db.orders");
    assertThat(entries(access, "main", Paging.ALL)).containsExactly("hr", "hr.public");
    assertThat(
            catalog
                .namespaces()
                .list(access, "main", Name.of("hr"), EntryKind.TABLE, Paging.ALL)
                .items())
        .isEmpty();
    assertThat(catalog.namespaces().properties(access, "main", Name.of("hr"))).isEmpty();
    assertDenied(
        "the namespace hr",
        () -> catalog.namespaces().list(ANN, "main", Name.of("hr"), EntryKind.TABLE, Paging.ALL));
    lake.branch("etl", "main");
    assertThat(catalog.refs().list(ANN, EnumSet.allOf(Ref.Kind.class), "", Paging.ALL).items())
        .extracting(ref -> ref.name().value())
        .containsExactly("main");
  }

  @Test
  void searchesFindNothingHidden() {
    for (String name : List.of("etl", "dev/ann")) {
      lake.branch(name, "main");
      catalog.refs().delete(EnumSet.allOf(Ref.Kind.class), name, null, TestLake.CALLER);
    }
    lake.branch("etl2", "main");

    assertThat(
            catalog
                .namespaces()
                .listAll(ANN, "main", Name.TOP, new Search("R"), Paging.ALL)
                .items())
        .extracting(entry -> entry.name().toString())
        .containsExactly("db.orders");
    assertThat(
            catalog
                .namespaces()
                .listChildren(ANN, "main", Name.TOP, Search.ANY, Paging.ALL)
                .items())
        .extracting(entry -> entry.name().toString())
        .containsExactly("db");
    assertThat(
            catalog
                .refs()
                .list(ANN, EnumSet.allOf(Ref.Kind.class), "", new Search("etl"), Paging.ALL)
                .items())
        .isEmpty();
    assertThat(catalog.refs().listDeleted(ann("read dev/*"), Search.ANY, Paging.ALL).items())
        .extracting(move -> move.name().value())
        .containsExactly("dev/ann");
  }

  @Test
  void whatALogExcludesMustBeReadable() {
    lake.branch("etl", "main~2");
    lake.create("etl", "lines", TableShape.V2);
    lake.table("main", ORDERS).append(row(2, "a", "x")).append(row(3, "a", "y"));
    LogFilter filter = new LogFilter(Search.ANY, "etl");

    assertDenied("the ref etl", () -> catalog.logs().of(ANN, "main", filter, Paging.ALL));
    assertDenied(
        "the ref etl", () -> catalog.logs().versions(ANN, "main", ORDERS, filter, Paging.ALL));
    String token = catalog.logs().of(Access.ALL, "main", filter, new Paging(1, null)).nextToken();
    assertDenied(
        "a ref that has the commit", () -> catalog.logs().of(ANN, "main", new Paging(10, token)));
  }

  @Test
  void versionsUnderAHiddenNameHaveNoTotals() {
    Name published = Name.of("db", "pay");
    move("main", SALARIES, published);

    assertThat(catalog.logs().versions(ANN, "main", published, LogFilter.NONE, Paging.ALL).items())
        .extracting(version -> version.totals().rows())
        .containsExactly(1L, null, null);
  }

  @Test
  void aPageTokenFromAnotherRefOpensNothing() {
    lake.branch("etl", "main");
    lake.table("etl", ORDERS).append(row(2, "a", "x"), row(3, "a", "y")).append(row(4, "a", "z"));
    lake.create("etl", "lines", TableShape.V2);
    Paging first = new Paging(1, null);
    Function<Paging.Result<?>, Paging> next =
        page -> new Paging(10, Objects.requireNonNull(page.nextToken()));
    String missing = "a ref that has the commit";

    Paging entries = next.apply(catalog.namespaces().listAll(Access.ALL, "etl", Name.TOP, first));
    assertDenied(missing, () -> entries(ANN, "main", entries));
    Paging log = next.apply(catalog.logs().of(Access.ALL, "etl", first));
    assertDenied(missing, () -> catalog.logs().of(ANN, "main", log));
    Paging tableLog = next.apply(catalog.logs().ofTable(Access.ALL, "etl", ORDERS, first));
    assertDenied(missing, () -> catalog.logs().ofTable(ANN, "main", ORDERS, tableLog));
    Paging diff = next.apply(catalog.diffs().between(Access.ALL, "main", "etl", first).page());
    assertDenied(missing, () -> catalog.diffs().between(ANN, "main", "main", diff));
    Paging rows =
        next.apply(
            catalog
                .rows()
                .diff(Access.ALL, new Rows.DiffRequest("main", "etl", ORDERS, null), first)
                .page());
    assertDenied(
        missing,
        () -> catalog.rows().diff(ANN, new Rows.DiffRequest("main", "main", ORDERS, null), rows));

    Paging own = next.apply(catalog.namespaces().listAll(ANN, "main", Name.TOP, first));
    lake.merge("etl", "main");
    assertThat(entries(ANN, "main", own)).containsExactly("db.orders");
  }

  @Test
  void theLogKeepsEveryCommitButHidesWhatSomeSay() {
    List<Commit> all = catalog.logs().of(Access.ALL, "main", Paging.ALL).items();
    List<Commit> seen = catalog.logs().of(ANN, "main", Paging.ALL).items();
    assertThat(seen).extracting(Commit::id).isEqualTo(all.stream().map(Commit::id).toList());
    assertThat(seen)
        .extracting(commit -> commit.info().message().equals(Sights.HIDDEN_MESSAGE))
        .containsExactly(false, false, true, true, true, false, false);
    assertThat(all.toString()).contains("salaries");
    assertThat(seen.toString()).doesNotContain("salaries");
    assertThat(catalog.logs().commit(ANN, "main~2").info().message())
        .isEqualTo(Sights.HIDDEN_MESSAGE);
    assertThat(catalog.refs().reflog(ANN, "main", Paging.ALL).items().toString())
        .contains("db.orders")
        .doesNotContain("salaries");
  }

  @Test
  void aRenameAcrossTheScopeShowsAsAnAdditionOrADrop() {
    Name published = Name.of("db", "pay");
    move("main", SALARIES, published);
    move("main", ORDERS, Name.of("hr", "salaries2"));

    List<EntryDelta> deltas =
        catalog.diffs().between(ANN, "main~2", "main", Paging.ALL).page().items();
    assertThat(deltas)
        .extracting(
            delta -> delta.entry().name(),
            delta -> delta.before() == null,
            delta -> delta.after() == null)
        .containsExactly(tuple(ORDERS, false, true), tuple(published, true, false));
    assertThat(catalog.diffs().ofTable(ANN, "main~2", "main", ORDERS).page().items())
        .singleElement()
        .extracting(EntryDelta::after)
        .isNull();
    assertThat(catalog.logs().ofTable(ANN, "main", published, Paging.ALL).items())
        .hasSize(3)
        .allMatch(commit -> commit.info().message().equals(Sights.HIDDEN_MESSAGE));

    lake.table("main", Name.of("hr", "salaries2")).append(row(2, "a", "secret"));
    RowTotals totals =
        catalog
            .rows()
            .diff(ANN, new Rows.DiffRequest("main~3", "main", ORDERS, null), Paging.ALL)
            .totals();
    assertThat(List.of(totals.added(), totals.removed())).containsExactly(0L, 1L);
  }

  @Test
  void aDiffHasOnlyWhatMayBeReadOnBothSides() {
    lake.branch("etl", "main");
    lake.table("etl", ORDERS).append(row(2, "a", "new"));
    lake.table("etl", SALARIES).append(row(2, "a", "secret"));
    Access access = ann("read main db", "read etl");
    assertThat(catalog.diffs().between(access, "main", "etl", Paging.ALL).page().items())
        .extracting(delta -> delta.entry().name())
        .containsExactly(ORDERS);
    assertDenied(
        "main in the namespace hr", () -> catalog.diffs().ofTable(access, "main", "etl", SALARIES));
    assertDenied(
        "main in the namespace hr",
        () ->
            catalog
                .rows()
                .diff(access, new Rows.DiffRequest("main", "etl", SALARIES, null), Paging.ALL));
  }

  @Test
  void aPreviewShowsWhatMayBeReadOfBothItsSides() {
    lake.branch("etl", "main");
    lake.table("etl", ORDERS).append(row(2, "a", "unpublished"));
    protectMain("{name: review, external: true}");
    for (MergeOutcome refused :
        List.of(
            lake.merge("etl", "main"),
            catalog.picks().cherryPick(lake.on("main"), MergeOptions.of("etl")))) {
      String preview = refused.verdict().preview().toString();
      assertDenied("a ref that has the commit", () -> load(ann("read main"), preview, ORDERS));
      assertDenied("a ref that has the commit", () -> load(ann("read etl"), preview, ORDERS));
      load(ann("read main", "read etl db"), preview, ORDERS);
      assertDenied(
          "the namespace hr", () -> load(ann("read main db", "read etl"), preview, SALARIES));
      assertDenied(
          "the namespace hr", () -> load(ann("read main", "read etl db"), preview, SALARIES));
    }
  }
}
