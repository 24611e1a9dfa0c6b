package io.moraine.core.access;

import static io.moraine.core.testing.Row.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.core.policy.CompactArguments;
import io.moraine.core.revision.Paging;
import io.moraine.core.rows.Rows;
import io.moraine.core.table.Tables;
import io.moraine.core.write.WriteContext;
import io.moraine.format.check.Finding;
import io.moraine.format.compact.CompactOptions;
import io.moraine.format.storage.TableFolders;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.ImmutableRegisterTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.junit.jupiter.api.Test;

/** The ways to another table's files that go through a table of one's own. */
class FoldersTest extends SharedLake {
  private static final Access ANN = ann("admin * db");
  private static final Name COPY = Name.of("db", "copy");
  private static final String FREE_CHOICE = "write on every ref in every namespace";

  private void update(Access access, MetadataUpdate update) {
    catalog
        .tables()
        .commit(
            on("main", access),
            new Tables.Update(ORDERS, new UpdateTableRequest(List.of(), List.of(update))));
  }

  private int rowsOf(Name table) {
    return catalog
        .rows()
        .preview(ANN, new Rows.PreviewRequest("main", table, null, null), 10)
        .rows()
        .size();
  }

  @Test
  void aHiddenTableIsNeitherRenamedNorClonedNorRegistered() {
    WriteContext context = on("main", ANN);
    assertDenied(
        "write on the ref main in the namespace hr",
        () -> catalog.relations().rename(context, EntryKind.TABLE, SALARIES, COPY));
    assertDenied(
        "write on the ref main in the namespace hr",
        () -> catalog.relations().rename(context, EntryKind.TABLE, ORDERS, Name.of("hr", "x")));
    assertDenied(
        "write on the ref main in the namespace hr",
        () -> catalog.namespaces().rename(context, Name.of("hr"), Name.of("db", "hr")));
    assertDenied(
        "read on the ref main in the namespace hr",
        () -> catalog.tables().cloneTable(context, SALARIES, "main", COPY));
    var register =
        ImmutableRegisterTableRequest.builder()
            .name("copy")
            .metadataLocation(lake.table("main", SALARIES).metadata().metadataFileLocation())
            .build();
    assertDenied(FREE_CHOICE, () -> catalog.tables().register(context, COPY, register));
    assertDenied(
        FREE_CHOICE, () -> catalog.views().register(context, COPY, register.metadataLocation()));
  }

  @Test
  void onlyAWriterOfEverythingChoosesAFolder() {
    TableMetadata hidden = lake.table("main", SALARIES).metadata();
    String folder = hidden.location();
    assertDenied(FREE_CHOICE, () -> update(ANN, new MetadataUpdate.SetLocation(folder)));
    for (String key :
        List.of(
            "write.data.path",
            "write.metadata.path",
            "write.object-storage.path",
            "write.folder-storage.path",
            "moraine.folder.x")) {
      assertDenied(
          FREE_CHOICE,
          () -> update(ANN, new MetadataUpdate.SetProperties(Map.of(key, folder + "/data"))));
    }
    for (String key : List.of("uri", "s3.signer.uri", "s3.proxy-uri", "py-io-impl")) {
      assertDenied(
          "to set " + key,
          () -> update(ANN, new MetadataUpdate.SetProperties(Map.of(key, "other"))));
    }
    var create =
        CreateTableRequest.builder()
            .withName("copy")
            .withSchema(hidden.schema())
            .withLocation(folder)
            .build();
    assertDenied(FREE_CHOICE, () -> catalog.tables().create(on("main", ANN), COPY, create));
    assertDenied(
        FREE_CHOICE,
        () -> catalog.tables().stageCreate(on("main", ANN), COPY, create, UUID.randomUUID()));
    var staged =
        new UpdateTableRequest(
            List.of(new UpdateRequirement.AssertTableDoesNotExist()),
            List.of(
                new MetadataUpdate.AssignUUID(hidden.uuid()),
                new MetadataUpdate.AddSchema(hidden.schema()),
                new MetadataUpdate.SetCurrentSchema(-1),
                new MetadataUpdate.AddPartitionSpec(hidden.spec()),
                new MetadataUpdate.SetDefaultPartitionSpec(-1),
                new MetadataUpdate.AddSortOrder(hidden.sortOrder()),
                new MetadataUpdate.SetDefaultSortOrder(-1),
                new MetadataUpdate.SetLocation(folder)));
    assertDenied(
        FREE_CHOICE,
        () -> catalog.tables().commit(on("main", ANN), new Tables.Update(COPY, staged)));

    String own = lake.table("main", ORDERS).metadata().location();
    assertDenied(
        FREE_CHOICE,
        () -> update(ANN, new MetadataUpdate.SetProperties(Map.of("write.data.path", own + "0"))));
    update(ANN, new MetadataUpdate.SetProperties(Map.of("write.data.path", own + "/new")));
    assertThat(TableFolders.of(lake.table("main", ORDERS).metadata()))
        .isEqualTo(new TableFolders(List.of(own, own + "/new"), List.of()));
  }

  @Test
  void namespacesThatLookAlikeInAPathDoNotShareAFolder() {
    UUID id = UUID.randomUUID();
    String longName = "n".repeat(70);
    assertThat(
            Stream.of(
                    Name.of("人事"),
                    Name.of("销售"),
                    Name.of("__"),
                    Name.of("a.b"),
                    Name.of("a_b"),
                    Name.of("a", "b"),
                    Name.of(longName, "a"),
                    Name.of(longName, "b"))
                .map(namespace -> catalog.tables().allocate(namespace.child("t"), id)))
        .doesNotHaveDuplicates();
  }

  @Test
  void theServerReadsNoFileThatAManifestBorrowsFromAnotherTable() {
    lake.branch("etl", "main");
    Table orders = lake.table("etl", ORDERS).iceberg();
    orders
        .newAppend()
        .appendFile(lake.table("main", SALARIES).write(row(2, "a", "secret")).get(0))
        .commit();
    String refusal = "it is outside the table's folders";

    assertThatThrownBy(
            () ->
                catalog.rows().preview(ANN, new Rows.PreviewRequest("etl", ORDERS, null, null), 10))
        .hasMessageContaining(refusal);
    assertThatThrownBy(
            () ->
                catalog
                    .rows()
                    .diff(ANN, new Rows.DiffRequest("main", "etl", ORDERS, null), Paging.ALL))
        .hasMessageContaining(refusal);
    CompactOptions all =
        new CompactArguments(null, List.of(), List.of(), null, null, true, false).toOptions();
    assertThatThrownBy(
            () -> catalog.upkeep().compact(lake.on("etl"), ORDERS, all, (step, done, total) -> {}))
        .hasMessageContaining(refusal);
    protectMain("{name: values, table: db.orders, unique: [value]}");
    Finding finding = lake.merge("etl", "main").verdict().results().get(0).finding();
    assertThat(finding.message()).contains(refusal);
    assertThat(finding.samples()).isEmpty();
  }

  @Test
  void aCloneAndAMovedTableGoOnReadingTheirOlderFiles() {
    String first = lake.table("main", ORDERS).metadata().location();
    update(
        ann("write *"),
        new MetadataUpdate.SetLocation(catalog.settings().warehouse() + "/elsewhere"));
    lake.table("main", ORDERS).append(row(2, "a", "moved"));
    catalog.tables().cloneTable(on("main", ANN), ORDERS, "main", COPY);
    lake.table("main", COPY).append(row(3, "a", "cloned"));

    assertThat(rowsOf(ORDERS)).isEqualTo(2);
    assertThat(rowsOf(COPY)).isEqualTo(3);
    assertThat(lake.table("main", ORDERS).metadata().previousFiles()).hasSize(3);
    assertDenied(FREE_CHOICE, () -> update(ANN, new MetadataUpdate.SetLocation(first)));
    // Another table may live below a folder that was chosen.
    var inside = Map.of("write.data.path", catalog.settings().warehouse() + "/elsewhere/other");
    assertDenied(FREE_CHOICE, () -> update(ANN, new MetadataUpdate.SetProperties(inside)));
  }
}
