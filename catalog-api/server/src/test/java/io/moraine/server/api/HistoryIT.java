package io.moraine.server.api;

import static io.moraine.server.api.Refusals.refused;
import static io.moraine.server.http.Json.rename;
import static io.moraine.server.http.Json.table;
import static io.moraine.server.http.Rest.TABLES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.ApiHeaders;
import io.moraine.client.api.Column;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Comparison;
import io.moraine.client.api.DataChange;
import io.moraine.client.api.Description;
import io.moraine.client.api.Diff;
import io.moraine.client.api.EntriesRequest;
import io.moraine.client.api.Entry;
import io.moraine.client.api.EntryDiff;
import io.moraine.client.api.LogRequest;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.Page;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.TableSnapshot;
import io.moraine.client.api.TableVersion;
import io.moraine.client.api.ValueChange;
import io.moraine.format.storage.LocalFileIO;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Logs, listings and diffs of what Iceberg's Java client wrote. */
@ExtendWith(SharedServer.class)
class HistoryIT {
  private final RESTCatalog engine = new RESTCatalog();
  private Rest rest;
  private MoraineClient client;
  private String branch;
  private Table orders;

  @BeforeEach
  void connect(Rest newBranch) {
    rest = newBranch;
    client = rest.server().client();
    branch = rest.revision();
    engine.initialize(
        "lake",
        Map.of(
            "uri",
            rest.server().icebergUrl().toString(),
            "warehouse",
            branch,
            "io-impl",
            LocalFileIO.class.getName()));
    rest.createTable("orders");
    orders = engine.loadTable(TableIdentifier.of("db", "orders"));
  }

  @AfterEach
  void close() throws IOException {
    engine.close();
  }

  @Test
  void commitsSayWhatHappenedAndWhoDidIt() {
    orders.newAppend().appendFile(file("a", 1200)).commit();
    assertThat(rest.tip())
        .extracting(Commit::message, Commit::author)
        .containsExactly("Append 1,200 rows to db.orders", "iceberg-java");

    orders.newDelete().deleteFile(file("a", 1200)).set("engine-name", "spark").commit();
    assertThat(rest.tip())
        .extracting(Commit::message, Commit::author)
        .containsExactly("Delete 1,200 rows from db.orders", "spark");
    assertThat(rest.tip().properties()).containsEntry("engine-name", "spark");

    rest.with("User-Agent", "PyIceberg/0.11.1").createTable("t");
    assertThat(rest.tip())
        .extracting(Commit::message, Commit::author)
        .containsExactly("Create table db.t", "pyiceberg");

    rest.with(ApiHeaders.AUTHOR, "j%C3%B6b")
        .with(ApiHeaders.MESSAGE, "Backfill%0A%0AAll of May")
        .append("t", 1);
    assertThat(rest.tip())
        .extracting(Commit::message, Commit::author)
        .containsExactly("Backfill\n\nAll of May", "jöb");
    rest.with(ApiHeaders.AUTHOR, "two%0Alines").post(TABLES, table("u")).expectIcebergError(400);
  }

  @Test
  void logIsPagedWhileTheBranchMoves() {
    rest.createTable("t");
    Page<Commit> first = client.log(branch, PageRequest.first(2));
    rest.append("t", 1);
    Page<Commit> second =
        client.log(branch, PageRequest.first(2).withPageToken(first.nextPageToken()));

    assertThat(first.items())
        .extracting(Commit::message)
        .containsExactly("Create table db.t", "Create table db.orders");
    assertThat(second.items()).containsExactly(client.commit(branch + "~3"), client.commit("main"));
    assertThat(second.nextPageToken()).isNull();
    assertThat(client.compare("main", branch))
        .extracting(Comparison::ahead, Comparison::behind)
        .containsExactly(4L, 0L);
  }

  @Test
  void tableLogFollowsRenameAndSkipsOtherTables() {
    orders.updateSchema().addColumn("note", Types.StringType.get()).commit();
    rest.post("tables/rename", rename("orders", "v1.2")).expect(204);
    rest.createTable("orders");
    rest.append("v1.2", 1);

    assertThat(
            MoraineClient.all(
                page -> client.tableLog(branch, "db.`v1.2`", new PageRequest(1, page.pageToken()))))
        .extracting(Commit::message)
        .containsExactly(
            "Append 10 rows to db.`v1.2`",
            "Rename table db.orders to db.`v1.2`",
            "Add column note to db.orders",
            "Create table db.orders");
    assertThat(
            refused(
                    404,
                    "TABLE_NOT_FOUND",
                    () -> client.tableLog(branch, "orders", PageRequest.first(1)))
                .error()
                .hint())
        .isEqualTo("Did you mean 'db.orders'?");
  }

  @Test
  void logIsFilteredByAuthorTableAndWhatAnotherRevisionHas() {
    Rest fork = rest.fork("fork");
    Rest ann = fork.with(ApiHeaders.AUTHOR, "%C3%84nne");
    ann.append("orders", 1);
    String append = fork.tip().id();
    rest.createTable("later");
    ann.createTable("t");
    String create = fork.tip().id();
    fork.append("orders", 2);
    String last = fork.tip().id();
    LogRequest all = LogRequest.of(fork.revision());

    assertThat(ids(all.withExclude(branch))).containsExactly(last, create, append);
    assertThat(ids(all.withAuthor("äN"))).containsExactly(create, append);
    assertThat(ids(all.withExclude(branch).withTable("db.orders"))).containsExactly(last, append);
    assertThat(ids(all.withExclude(branch).withTable("db.t"))).containsExactly(create);
    assertThat(ids(all.withExclude(branch).withTable("db.orders").withAuthor("nne")))
        .containsExactly(append);
    client.merge(MergeRequest.of(fork.revision(), branch));
    assertThat(ids(all.withExclude(branch))).isEmpty();
    assertThat(ids(all.withExclude(branch).withTable("db.orders"))).isEmpty();
    refused(404, "REF_NOT_FOUND", () -> ids(all.withExclude("nothing")));
  }

  private List<String> ids(LogRequest request) {
    return MoraineClient.all(page -> client.log(request, new PageRequest(1, page.pageToken())))
        .map(Commit::id)
        .toList();
  }

  @Test
  void tableVersionsHaveTheTotalsAfterEachChange() {
    orders.newAppend().appendFile(file("a", 5)).appendFile(file("b", 7)).commit();
    rest.createView("v");
    orders.newDelete().deleteFile(file("a", 5)).commit();

    assertThat(
            MoraineClient.all(
                page ->
                    client.tableVersions(
                        branch, "db.orders", new PageRequest(2, page.pageToken()))))
        .extracting(
            TableVersion::commit,
            TableVersion::rows,
            TableVersion::dataFiles,
            TableVersion::deleteFiles,
            TableVersion::bytes)
        .containsExactly(
            tuple(rest.tip(), 7L, 1L, 0L, 100L),
            tuple(client.commit(branch + "~2"), 12L, 2L, 0L, 200L),
            tuple(client.commit(branch + "~3"), 0L, 0L, 0L, 0L));
    assertThat(client.tableVersions(branch, "db.v", PageRequest.first(5)).items())
        .containsExactly(new TableVersion(client.commit(branch + "~1"), null, null, null, null));
    rest.get("/api/v1/table-versions").expectCode(400, "INVALID_REQUEST");
  }

  @Test
  void entriesAreListedByDepthAndSearched() {
    rest.createView("Open_Orders");
    rest.createNamespace("db", "inner", "orders");
    rest.createNamespace("dbx");
    EntriesRequest all = EntriesRequest.of(branch);

    assertThat(names(all.childrenOnly())).containsExactly("db", "dbx");
    assertThat(names(all.withNamespace("db").childrenOnly()))
        .containsExactly("db.inner", "db.Open_Orders", "db.orders");
    assertThat(names(all.withSearch("ORDER")))
        .containsExactly("db.inner.orders", "db.Open_Orders", "db.orders");
    assertThat(names(all.withNamespace("db").childrenOnly().withSearch("b.or")))
        .containsExactly("db.orders");
    assertThat(names(all.withSearch(""))).hasSize(6);
    refused(404, "NAMESPACE_NOT_FOUND", () -> names(all.withNamespace("missing").childrenOnly()));
    rest.get("/api/v1/entries?depth=2")
        .expectCode(400, "INVALID_REQUEST")
        .saying("depth must be 1");
  }

  private List<String> names(EntriesRequest request) {
    return MoraineClient.all(page -> client.entries(request, new PageRequest(1, page.pageToken())))
        .map(Entry::name)
        .toList();
  }

  @Test
  void entriesShowSizes() {
    orders.newAppend().appendFile(file("a", 5)).appendFile(file("b", 7)).commit();
    rest.createView("v");
    rest.createNamespace("db", "inner");
    rest.createNamespace("other");

    assertThat(
            MoraineClient.all(
                page -> client.entries(branch, "db", new PageRequest(1, page.pageToken()))))
        .extracting(Entry::kind, Entry::name, Entry::rows, Entry::dataFiles)
        .containsExactly(
            tuple("namespace", "db.inner", null, null),
            tuple("table", "db.orders", 12L, 2L),
            tuple("view", "db.v", null, null));
    assertThat(client.entries(branch, PageRequest.first(10)).items()).hasSize(5);
    refused(
        404, "NAMESPACE_NOT_FOUND", () -> client.entries(branch, "missing", PageRequest.first(1)));
  }

  @Test
  void tablesAndViewsAreDescribed() {
    orders.newAppend().appendFile(file("a", 5)).commit();
    orders.updateSpec().addField("city").commit();
    rest.createView("v");

    Description table = client.describe(branch, "db.orders");

    assertThat(table.commit()).isEqualTo(rest.tip().id());
    assertThat(table.columns())
        .extracting(Column::name, Column::type)
        .containsExactly(tuple("id", "long"), tuple("city", "string"));
    assertThat(table.partitioning()).containsExactly("city");
    assertThat(table.currentSnapshotId())
        .isEqualTo(String.valueOf(orders.currentSnapshot().snapshotId()));
    assertThat(table.snapshots()).extracting(TableSnapshot::operation).containsExactly("append");
    assertThat(client.describe(branch, "db.v").sql()).isEqualTo(Map.of("spark", "select 1"));
  }

  @Test
  void diffSaysWhatHappenedToEachTable() {
    orders.newAppend().appendFile(file("a", 5)).commit();
    List.of("old", "gone", "same").forEach(rest::createTable);
    String from = rest.tip().id();
    orders
        .newOverwrite()
        .deleteFile(file("a", 5))
        .addFile(file("b", 7))
        .addFile(file("c", 1))
        .commit();
    orders.updateSchema().renameColumn("city", "town").commit();
    orders.updateSpec().addField("town").commit();
    orders.updateProperties().set("owner", "sales").commit();
    rest.post("tables/rename", rename("old", "new")).expect(204);
    rest.delete(TABLES + "/gone").expect(204);
    rest.createView("gone");

    List<EntryDiff> all =
        MoraineClient.all(
                page -> {
                  Diff diff = client.diff(from, branch, new PageRequest(1, page.pageToken()));
                  return new Page<>(diff.items(), diff.nextPageToken());
                })
            .toList();

    assertThat(all)
        .extracting(EntryDiff::name, EntryDiff::change, EntryDiff::previousName)
        .containsExactly(
            tuple("db.gone", "dropped", null),
            tuple("db.gone", "added", null),
            tuple("db.new", "renamed", "db.old"),
            tuple("db.orders", "modified", null));
    EntryDiff changed = all.get(3);
    assertThat(changed.data()).isEqualTo(new DataChange(8, 5, 2, 1, 0, 0, 0));
    assertThat(changed.columns())
        .extracting(column -> column.before().name(), column -> column.after().name())
        .containsExactly(tuple("city", "town"));
    assertThat(changed.settings()).extracting(ValueChange::name).contains("partitioning");
    assertThat(changed.properties()).containsExactly(new ValueChange("owner", null, "sales"));
    assertThat(changed.snapshotsAddedCount()).isEqualTo(1);
    assertThat(client.tableDiff(from, branch, "db.orders").items()).containsExactly(changed);
    assertThat(client.tableDiff(branch, from, "db.orders").items().get(0).data())
        .isEqualTo(new DataChange(5, 8, 1, 2, 0, 0, 0));
    assertThat(client.diff(branch, branch, PageRequest.first(1)).items()).isEmpty();
  }

  @Test
  void diffDoesNotFollowManifestListOutOfTheWarehouse() {
    rest.append("orders", 1);
    EntryDiff changed = client.tableDiff(branch + "~1", branch, "db.orders").items().get(0);
    assertThat(changed.data()).isNull();
    assertThat(changed.warning()).contains("outside the warehouse");
  }

  /** Nothing reads a data file, so it need not exist. */
  private DataFile file(String name, long rows) {
    return DataFiles.builder(PartitionSpec.unpartitioned())
        .withPath(orders.location() + "/data/" + name + ".parquet")
        .withRecordCount(rows)
        .withFileSizeInBytes(100)
        .build();
  }
}
