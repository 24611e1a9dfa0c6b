package io.moraine.core.access;

import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.error.CatalogException;
import io.moraine.core.merge.MergeOptions;
import io.moraine.core.merge.MergeSide;
import io.moraine.core.rows.Rows;
import io.moraine.core.table.Tables;
import io.moraine.core.testing.TableShape;
import io.moraine.core.write.IdempotencyKey;
import io.moraine.core.write.WriteContext;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Hash;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.junit.jupiter.api.Test;

/** Ordinary requests whose side effects, messages or errors could get past a grant. */
class IndirectWaysTest extends SharedLake {
  private static final Access ANN = ann("read main db", "write dev/* db");

  /** All that a caller who does not read everything learns from a request. */
  private static String answer(Supplier<Object> request) {
    try {
      return request.get().toString();
    } catch (CatalogException e) {
      return e.code() + " " + e.withoutNamesFromTheCatalog().hint();
    }
  }

  private void publish(Access access, String branch) {
    catalog.merges().merge(on("main", access), MergeOptions.of(branch));
  }

  @Test
  void choosingASideDoesNotDiscardAnotherTeamsChange() {
    Access access = ann("read *", "write dev/* db", "merge main db");
    lake.branch("payroll", "main");
    lake.table("payroll", SALARIES).append(row(2, "a", "raise"));
    branch(access, "dev/a", "main");

    MergeOptions discarding = MergeOptions.of("payroll").resolving(SALARIES, MergeSide.OURS);
    assertDenied(
        "merge on the ref dev/a in the namespace hr",
        () -> catalog.merges().merge(on("dev/a", access), discarding));
    lake.merge(discarding, "dev/a");
    lake.table("dev/a", ORDERS).append(row(2, "a", "new"));
    assertDenied("merge on the ref main in the namespace hr", () -> publish(access, "dev/a"));

    var status = lake.merge("payroll", "main").status();
    assertThat(lake.table("main", SALARIES).rows()).as("after %s", status).hasSize(2);
  }

  @Test
  void aDropOnABranchDoesNotDiscardAnotherTeamsNewTable() {
    Access access = ann("write dev/*", "read *", "merge main db");
    Name bonuses = Name.of("hr", "bonuses");
    lake.branch("payroll", "main");
    lake.create("payroll", bonuses, TableShape.V2);
    branch(access, "dev/a", "payroll");
    catalog.relations().drop(on("dev/a", access), EntryKind.TABLE, bonuses);

    lake.table("dev/a", ORDERS).append(row(2, "a", "new"));
    assertDenied("merge on the ref main in the namespace hr", () -> publish(access, "dev/a"));

    var status = lake.merge("payroll", "main").status();
    assertThat(catalog.revisions().lake("main").find(EntryKind.TABLE, bonuses))
        .as("after %s", status)
        .isPresent();
  }

  /** The CLI asks this to tell a ref from another revision, and gives up on a denial. */
  @Test
  void aReadableRevisionThatIsNoRefIsNotFoundRatherThanDenied() {
    assertThat(answer(() -> catalog.refs().get(ann("read main"), "main~1")))
        .startsWith("REF_NOT_FOUND");
  }

  @Test
  void aDeclaredFilterTellsNothingOfHiddenRows() {
    branch(ANN, "dev/a", "main");
    catalog.namespaces().create(on("dev/a", ANN), Name.of("db", "any"), Map.of());
    Name hidden = Name.of("hr", "orders");
    move("main", ORDERS, hidden);
    lake.table("main", hidden).append(row(4711, "a", "secret"));

    assertThat(dryRunReplacing("id = 4711")).isEqualTo(dryRunReplacing("id = 4712"));
  }

  private String dryRunReplacing(String filter) {
    MergeOptions options = MergeOptions.of("dev/a").replacing(ORDERS, filter).asDryRun();
    return answer(() -> catalog.merges().merge(on("main", ANN), options).status());
  }

  @Test
  void theRepeatOfACommitThatLandedIsNotDeniedOnceItsGrantIsGone() {
    var key = new IdempotencyKey("once", Hash.of(Bytes.utf8("request")));
    var update =
        new Tables.Update(
            ORDERS,
            new UpdateTableRequest(
                List.of(), List.of(new MetadataUpdate.SetProperties(Map.of("a", "b")))));
    Function<Access, String> commit =
        access ->
            catalog
                .tables()
                .commit(new WriteContext("main", caller(access), null, key, false), update)
                .location();
    assertDenied(
        "the namespace db", () -> assertThat(commit.apply(ann("write main hr"))).isNotEmpty());
    assertThat(commit.apply(ann("write main db"))).isEqualTo(commit.apply(ann()));
  }

  @Test
  void aMissingHintTellsNothingOfHiddenNames() {
    assertThat(previewOf("salaries")).isEqualTo(previewOf("holidays"));
  }

  private String previewOf(String table) {
    var request = new Rows.PreviewRequest("main", Name.of("db", table), null, null);
    return answer(() -> catalog.rows().preview(ANN, request, 1));
  }

  @Test
  void theLogDoesNotNameTheHiddenSourceOfAClone() {
    catalog.tables().cloneTable(lake.on("main"), SALARIES, "main", Name.of("db", "copy"));

    assertThat(catalog.logs().commit(ANN, "main").info().toString()).doesNotContain("salaries");
  }

  @Test
  void theLogDoesNotNameAHiddenTableThatARestoreLeftAlone() {
    lake.table("main", ORDERS).append(row(2, "a", "new"));
    catalog
        .restores()
        .restore(lake.on("main"), MergeOptions.of("main~1"), List.of(ORDERS, SALARIES));

    assertThat(catalog.logs().commit(ANN, "main").info().toString()).doesNotContain("salaries");
  }

  @Test
  void aRebaseDoesNotUncoverAHiddenMessage() {
    lake.branch("dev/base", "main");
    var set =
        new UpdateTableRequest(
            List.of(), List.of(new MetadataUpdate.SetProperties(Map.of("owner", "x"))));
    catalog
        .tables()
        .commitAll(
            lake.on("main"),
            List.of(new Tables.Update(ORDERS, set), new Tables.Update(SALARIES, set)));
    lake.table("dev/base", SALARIES).set("owner", "x");
    branch(ANN, "dev/a", "main");
    assertThat(catalog.logs().commit(ANN, "dev/a").info().toString()).doesNotContain("salaries");

    catalog.picks().rebase(on("dev/a", ANN), MergeOptions.of("dev/base"));

    assertThat(catalog.logs().commit(ANN, "dev/a").info().toString()).doesNotContain("salaries");
  }

  /** This is how the CLI reads every table: through the default branch, at a commit. */
  @Test
  void aTableAtARevisionNeedsOnlyTheGrantsOfThatRevision() {
    lake.branch("release", "main");
    Name pinned = Name.of("db", "orders@" + lake.head("release"));

    assertThat(catalog.tables().load(ann("read release db"), "main", pinned).location())
        .isEqualTo(lake.table("release", ORDERS).metadata().metadataFileLocation());
  }

  @Test
  void aFolderThatCannotBeNormalizedIsStillAChoice() {
    String folder = lake.table("main", SALARIES).metadata().location() + "/./data";
    var request =
        new UpdateTableRequest(
            List.of(),
            List.of(new MetadataUpdate.SetProperties(Map.of("write.data.path", folder))));

    assertThatThrownBy(
            () ->
                catalog
                    .tables()
                    .commit(on("main", ann("write main db")), new Tables.Update(ORDERS, request)))
        .isInstanceOf(CatalogException.class);
  }

  @Test
  void aRefWithAHexadecimalNameIsDeniedWhetherOrNotItExists() {
    lake.branch("20261225", "main");

    assertThat(answer(() -> catalog.logs().commit(ANN, "20261224")))
        .isEqualTo(answer(() -> catalog.logs().commit(ANN, "20261225")));
  }
}
