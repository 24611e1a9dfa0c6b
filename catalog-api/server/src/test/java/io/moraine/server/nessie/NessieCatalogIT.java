package io.moraine.server.nessie;

import static io.moraine.server.nessie.Clients.SCHEMA;
import static io.moraine.server.nessie.Clients.append;
import static io.moraine.server.nessie.Clients.file;
import static io.moraine.server.nessie.Clients.files;
import static io.moraine.server.nessie.Clients.head;
import static io.moraine.server.nessie.Clients.merge;
import static io.moraine.server.nessie.Clients.metadata;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.client.api.TransplantCommitsBuilder;
import org.projectnessie.error.NessieBadRequestException;
import org.projectnessie.error.NessieForbiddenException;
import org.projectnessie.error.NessieReferenceConflictException;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.ImmutableIcebergTable;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeResponse;
import org.projectnessie.model.Operation;

/** Iceberg's {@code NessieCatalog} beside its REST client, on the same tables. */
@ExtendWith(SharedServer.class)
class NessieCatalogIT {
  private static final TableIdentifier ORDERS = TableIdentifier.of("db", "orders");
  private static final TableIdentifier LINES = TableIdentifier.of("db", "lines");
  private static final ContentKey ORDERS_KEY = ContentKey.of("db", "orders");

  private Clients clients;
  private Rest http;
  private String trunk;
  @AutoClose private NessieApiV2 api;
  @AutoClose private NessieCatalog nessie;
  @AutoClose private RESTCatalog rest;
  @AutoClose private NessieCatalog forked;

  @BeforeEach
  void connect(MoraineServer server, Rest onBranch) {
    http = onBranch;
    trunk = onBranch.revision();
    clients = new Clients(server, SharedServer.allowedFolder(server), null);
    api = clients.api();
    nessie = clients.nessie(trunk);
    rest = clients.rest(trunk);
  }

  private String fork() {
    String branch = http.fork("etl").revision();
    forked = clients.nessie(branch);
    return branch;
  }

  @Test
  void bothKindsOfClientWriteOneTableFromStaleHandles() throws IOException {
    Table byNessie = nessie.createTable(ORDERS, SCHEMA);
    Table byRest = rest.loadTable(ORDERS);
    AppendFiles late = byNessie.newFastAppend().appendFile(file(byNessie, "c"));
    append(byRest, "a");
    append(byNessie, "b");
    append(byRest, "d");
    late.commit();

    Table table = rest.loadTable(ORDERS);
    assertThat(files(table)).containsExactly("a", "b", "c", "d");
    assertThat(table.history()).hasSize(4);
    assertThat(table.properties())
        .containsEntry("gc.enabled", "false")
        .doesNotContainKey("nessie.commit.id");
    assertThat(api.getContent().refName(trunk).getSingle(ORDERS_KEY).getContent().getId())
        .isEqualTo(table.uuid().toString());
    assertThat(http.tip().message()).isEqualTo("Iceberg append against db.orders");
    assertThat(http.tip().author()).isEqualTo(System.getProperty("user.name"));
  }

  @Test
  void aCommitOnAStaleVersionIsRefusedAndAnotherTablesIsNot() {
    Table orders = nessie.createTable(ORDERS, SCHEMA);
    Table lines = nessie.createTable(LINES, SCHEMA);
    TableMetadata staleOrders = metadata(orders);
    TableMetadata staleLines = metadata(lines);
    append(rest.loadTable(ORDERS), "a");

    assertThatThrownBy(() -> commitProperty(orders, staleOrders))
        .isInstanceOf(CommitFailedException.class);
    commitProperty(lines, staleLines);

    assertThat(files(rest.loadTable(ORDERS))).containsExactly("a");
    assertThat(rest.loadTable(LINES).properties()).containsKey("k");
  }

  private static void commitProperty(Table table, TableMetadata base) {
    ((HasTableOperations) table)
        .operations()
        .commit(base, TableMetadata.buildFrom(base).setProperties(Map.of("k", "v")).build());
  }

  @Test
  void concurrentWritersLoseNothing() {
    nessie.createTable(
        ORDERS,
        SCHEMA,
        null,
        Map.of(
            "commit.retry.num-retries",
            "100",
            "commit.retry.min-wait-ms",
            "1",
            "commit.retry.max-wait-ms",
            "20"));

    IntStream.range(0, 4)
        .mapToObj(
            writer ->
                CompletableFuture.runAsync(
                    () -> {
                      Table table = (writer == 0 ? rest : nessie).loadTable(ORDERS);
                      IntStream.range(0, 4).forEach(i -> append(table, writer + "-" + i));
                    },
                    task -> new Thread(task).start()))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(files(rest.loadTable(ORDERS))).hasSize(16).doesNotHaveDuplicates();
  }

  @Test
  void aMergeCombinesBothSidesOfOneTableAndFollowsARename() throws IOException {
    append(nessie.createTable(ORDERS, SCHEMA), "a");
    String etl = fork();
    append(nessie.loadTable(ORDERS), "b");
    append(rest.loadTable(ORDERS), "c");
    Transaction twoSnapshots = forked.loadTable(ORDERS).newTransaction();
    append(twoSnapshots.table(), "d");
    append(twoSnapshots.table(), "e");
    twoSnapshots.commitTransaction();
    forked.renameTable(ORDERS, LINES);

    MergeResponse merged = merge(api, etl, trunk).merge();

    assertThat(merged.wasApplied()).isTrue();
    assertThat(merged.getResultantTargetHash()).isEqualTo(http.tip().id());
    assertThat(merged.getDetails())
        .extracting(detail -> detail.getKey().toString())
        .containsExactly("db.orders", "db.lines");
    assertThat(http.tip().message()).isEqualTo("Merge %s into %s".formatted(etl, trunk));
    assertThat(nessie.listTables(Namespace.of("db"))).containsExactly(LINES);
    assertThat(files(nessie.loadTable(LINES))).containsExactly("a", "b", "c", "d", "e");
    assertThat(nessie.loadTable(LINES).snapshots()).hasSize(5);
    assertThat(merge(api, etl, trunk).merge().wasApplied()).isFalse();

    append(forked.loadTable(LINES), "f");
    merge(api, etl, trunk).merge();
    merge(api, trunk, etl).merge();
    assertThat(files(forked.loadTable(LINES))).containsExactly("a", "b", "c", "d", "e", "f");
    assertThat(api.getDiff().fromRefName(etl).toRefName(trunk).get().getDiffs()).isEmpty();
  }

  @Test
  void twoBranchesNeverGiveOneFieldIdToTwoColumns() throws IOException {
    rest.createTable(ORDERS, SCHEMA);
    String etl = fork();
    Table loadedEarly = forked.loadTable(ORDERS);
    nessie.loadTable(ORDERS).updateSchema().addColumn("a", Types.StringType.get()).commit();

    assertThatThrownBy(
            () -> loadedEarly.updateSchema().addColumn("b", Types.LongType.get()).commit())
        .isInstanceOf(CommitFailedException.class)
        .rootCause()
        .hasMessageContaining("given to a column on another branch");
    loadedEarly.refresh();
    loadedEarly.updateSchema().addColumn("b", Types.LongType.get()).commit();
    rest.loadTable(ORDERS).updateSchema().addColumn("c", Types.StringType.get()).commit();
    // The file that is served in place of the branch's own is no change of the table.
    forked.renameTable(ORDERS, LINES);
    merge(api, etl, trunk).merge();

    assertThat(nessie.loadTable(LINES).schema().idToName())
        .isEqualTo(Map.of(1, "id", 2, "a", 3, "b", 4, "c"));
  }

  @Test
  void aStaleReplaceCannotGiveAFieldIdAnotherMeaning() {
    nessie.createTable(ORDERS, SCHEMA, null, Map.of("commit.retry.num-retries", "0"));
    Schema other = new Schema(Types.NestedField.optional(1, "other", Types.DateType.get()));
    Transaction replace = nessie.buildTable(ORDERS, other).replaceTransaction();
    rest.loadTable(ORDERS).updateSchema().addColumn("a", Types.StringType.get()).commit();

    assertThatThrownBy(replace::commitTransaction).isInstanceOf(CommitFailedException.class);

    assertThat(rest.loadTable(ORDERS).schema().findColumnName(2)).isEqualTo("a");
  }

  @Test
  void aStaleReplaceLowersNoCounterAndReusesNoRowId() {
    nessie.createTable(
        ORDERS, SCHEMA, null, Map.of("format-version", "3", "commit.retry.num-retries", "0"));
    Transaction withRows = nessie.buildTable(ORDERS, SCHEMA).replaceTransaction();
    append(withRows.table(), "new");
    Transaction empty = nessie.buildTable(ORDERS, SCHEMA).replaceTransaction();
    append(rest.loadTable(ORDERS), "a");
    rest.loadTable(ORDERS).updateSpec().addField("id").commit();

    assertThatThrownBy(withRows::commitTransaction)
        .isInstanceOf(CommitFailedException.class)
        .rootCause()
        .hasMessageContaining("row ids below the next free one");
    empty.commitTransaction();

    Table table = rest.loadTable(ORDERS);
    assertThat(files(table)).isEmpty();
    assertThat(metadata(table).lastSequenceNumber()).isEqualTo(1);
    assertThat(metadata(table).nextRowId()).isEqualTo(1);
    assertThat(metadata(table).lastAssignedPartitionId()).isEqualTo(1000);
  }

  @Test
  void aFileCannotRewriteWhatTheTableHas() throws IOException {
    PartitionSpec byId = PartitionSpec.builderFor(SCHEMA).bucket("id", 4).build();
    Table table = nessie.createTable(ORDERS, SCHEMA, null, Map.of("format-version", "3"));
    append(table, "a");
    append(table, "b");
    table.updateSchema().addColumn("more", Types.StringType.get()).commit();
    ObjectNode spec = JsonUtil.parse(PartitionSpecParser.toJson(byId), ObjectNode.class::cast);
    String before = http.tip().id();

    assertRefused(
        table,
        "sequence number that is not above",
        json -> json.withObject("/snapshots/0").put("snapshot-id", 7).put("parent-snapshot-id", 6));
    assertRefused(
        table,
        "another snapshot with the id",
        json -> json.withObject("/snapshots/1").remove("parent-snapshot-id"));
    assertRefused(
        table,
        "another snapshot with the id",
        json -> json.withObject("/snapshots/1/summary").put("operation", "replace"));
    assertRefused(
        table, "different partition spec 0", json -> json.putArray("partition-specs").add(spec));
    assertRefused(table, "needs schema 0", json -> json.withArray("/schemas").remove(0));
    assertThat(http.tip().id()).isEqualTo(before);
  }

  private void assertRefused(Table table, String reason, Consumer<ObjectNode> edit)
      throws IOException {
    ObjectNode json =
        JsonUtil.parse(TableMetadataParser.toJson(metadata(table)), ObjectNode.class::cast);
    edit.accept(json);
    String location = table.location() + "/metadata/edited.metadata.json";
    try (OutputStream out = table.io().newOutputFile(location).createOrOverwrite()) {
      JsonUtil.mapper().writeValue(out, json);
    }
    IcebergTable edited = ImmutableIcebergTable.copyOf(content()).withMetadataLocation(location);
    assertThatThrownBy(() -> put(head(api, trunk), ORDERS_KEY, edited))
        .hasMessageContaining(reason);
  }

  @Test
  void clientsCannotTurnOnTheirOwnCleanUp() {
    String deleteAfter = "write.metadata.delete-after-commit.enabled";
    Table table = nessie.createTable(ORDERS, SCHEMA, null, Map.of(deleteAfter, "true"));
    assertThat(table.properties()).containsEntry(deleteAfter, "false");

    for (String property : List.of("gc.enabled", deleteAfter)) {
      assertThatThrownBy(() -> table.updateProperties().set(property, "true").commit())
          .isInstanceOf(NessieBadRequestException.class)
          .hasMessageContaining(property + "=true is refused");
    }
    table.updateProperties().remove("gc.enabled").commit();

    assertThat(table.properties()).containsEntry("gc.enabled", "false");
    assertThatThrownBy(table::expireSnapshots).hasMessageContaining("GC is disabled");
  }

  @Test
  void locationsStayInsideTheServersRoots(@TempDir Path outside) {
    assertThatThrownBy(
            () -> nessie.buildTable(ORDERS, SCHEMA).withLocation(outside.toString()).create())
        .isInstanceOf(NessieForbiddenException.class);
    Table table = nessie.createTable(ORDERS, SCHEMA);
    String inside = table.location() + "/metadata";
    table.updateProperties().set("write.metadata.path", inside).commit();

    assertThatThrownBy(() -> table.updateLocation().setLocation(outside.toString()).commit())
        .isInstanceOf(NessieForbiddenException.class);
  }

  @Test
  void registeringNeverCostsTheSourceItsFile() throws IOException {
    Table original = nessie.createTable(ORDERS, SCHEMA);
    append(original, "a");
    String unsafe = original.location() + "/metadata/unsafe.metadata.json";
    TableMetadataParser.write(
        TableMetadata.buildFrom(metadata(original))
            .setProperties(Map.of("gc.enabled", "true"))
            .build(),
        original.io().newOutputFile(unsafe));

    assertThatThrownBy(() -> nessie.registerTable(LINES, unsafe))
        .hasMessageContaining("gc.enabled=true is refused");
    Table young = nessie.createTable(TableIdentifier.of("db", "young"), SCHEMA);
    for (Table source : List.of(original, young)) {
      String needed = metadata(source).metadataFileLocation();
      assertThatThrownBy(() -> nessie.registerTable(TableIdentifier.of("absent", "t"), needed))
          .hasMessageContaining("absent must be created as a namespace first");
      assertThat(source.io().newInputFile(needed).exists()).isTrue();
    }
    Table copy = nessie.registerTable(LINES, metadata(original).metadataFileLocation());

    assertThat(original.io().newInputFile(unsafe).exists()).isTrue();
    assertThat(files(copy)).containsExactly("a");
    assertThat(copy.uuid()).isNotEqualTo(original.uuid());
  }

  @Test
  void aCommitThatIsSentAgainIsAnsweredAsBefore() throws IOException {
    Table table = nessie.createTable(ORDERS, SCHEMA);
    IcebergTable before = content();
    Branch expected = head(api, trunk);
    IcebergTable next = written(table, before, "one");
    Branch landed = put(expected, ORDERS_KEY, next);
    append(rest.loadTable(ORDERS), "a");

    assertThat(put(expected, ORDERS_KEY, next)).isEqualTo(landed);

    assertThatThrownBy(() -> put(expected, ORDERS_KEY, written(table, before, "two")))
        .isInstanceOf(NessieReferenceConflictException.class);
    assertThat(files(rest.loadTable(ORDERS))).containsExactly("a");
  }

  @Test
  void aPointerMustBeTrueToItsFileAndItsTable() throws IOException {
    Table orders = nessie.createTable(ORDERS, SCHEMA);
    Table lines = nessie.createTable(LINES, SCHEMA);
    IcebergTable old = content();
    append(orders, "a");
    IcebergTable now = content();
    Branch head = head(api, trunk);

    assertThatThrownBy(
            () -> put(head, ORDERS_KEY, ImmutableIcebergTable.copyOf(now).withSnapshotId(-1)))
        .hasMessageContaining("must be the current ones");
    assertThatThrownBy(() -> put(head, ORDERS_KEY, written(lines, old, "foreign")))
        .hasMessageContaining("has the UUID " + lines.uuid());
    assertThatThrownBy(
            () ->
                api.commitMultipleOperations()
                    .branch(head)
                    .commitMeta(CommitMeta.fromMessage("Rename what was read earlier"))
                    .operation(Operation.Delete.of(ORDERS_KEY))
                    .operation(Operation.Put.of(ContentKey.of("db", "moved"), old))
                    .commit())
        .isInstanceOf(NessieReferenceConflictException.class);
    assertThat(head(api, trunk)).isEqualTo(head);
  }

  private IcebergTable content() throws IOException {
    return (IcebergTable) api.getContent().refName(trunk).getSingle(ORDERS_KEY).getContent();
  }

  private static IcebergTable written(Table table, IcebergTable like, String name) {
    String location = table.location() + "/metadata/" + name + ".metadata.json";
    TableMetadataParser.write(metadata(table), table.io().newOutputFile(location));
    return ImmutableIcebergTable.copyOf(like).withMetadataLocation(location);
  }

  private Branch put(Branch expected, ContentKey key, IcebergTable content) throws IOException {
    return api.commitMultipleOperations()
        .branch(expected)
        .commitMeta(CommitMeta.fromMessage("Put"))
        .operation(Operation.Put.of(key, content))
        .commit();
  }

  @Test
  void aConflictNamesItsKeyAndBehaviorsSettleIt() throws IOException {
    Table orders = nessie.createTable(ORDERS, SCHEMA);
    append(orders, "a");
    Table lines = nessie.createTable(LINES, SCHEMA);
    String etl = fork();
    orders.newOverwrite().deleteFile(file(orders, "a")).addFile(file(orders, "ours")).commit();
    append(lines, "untouched");
    Table theirs = forked.loadTable(ORDERS);
    theirs.newOverwrite().deleteFile(file(theirs, "a")).addFile(file(theirs, "theirs")).commit();
    String other = http.fork("other").revision();
    String before = http.tip().id();

    assertThatThrownBy(() -> merge(api, etl, trunk).merge())
        .isInstanceOfSatisfying(
            NessieReferenceConflictException.class,
            e ->
                assertThat(e.getErrorDetails().conflicts())
                    .extracting(Conflict::key)
                    .containsOnly(ORDERS_KEY));
    MergeResponse refused = merge(api, etl, trunk).returnConflictAsResult(true).merge();
    assertThat(refused.wasSuccessful()).isFalse();
    assertThat(refused.getDetails().get(0).getConflict().conflictType())
        .isEqualTo(Conflict.ConflictType.VALUE_DIFFERS);
    MergeResponse tried =
        merge(api, etl, trunk).defaultMergeMode(MergeBehavior.FORCE).dryRun(true).merge();
    assertThat(List.of(tried.wasSuccessful(), tried.wasApplied())).containsExactly(true, false);
    assertThat(http.tip().id()).isEqualTo(before);

    merge(api, etl, trunk)
        .defaultMergeMode(MergeBehavior.FORCE)
        .mergeMode(ContentKey.of("db", "lines"), MergeBehavior.FORCE)
        .merge();
    merge(api, etl, other).mergeMode(ORDERS_KEY, MergeBehavior.DROP).message("Keep ours").merge();

    assertThat(files(nessie.loadTable(ORDERS))).containsExactly("theirs");
    assertThat(files(nessie.loadTable(LINES))).containsExactly("untouched");
    assertThat(files(rest.loadTable(TableIdentifier.of("db", "orders@" + other))))
        .containsExactly("ours");
    assertThat(http.at(other).tip().message()).isEqualTo("Keep ours");
  }

  @Test
  void aTransplantLandsEveryCommitOrNone() throws IOException {
    nessie.createTable(ORDERS, SCHEMA);
    String etl = fork();
    List<String> hashes = new ArrayList<>();
    for (String name : List.of("a", "b", "c")) {
      append(forked.loadTable(ORDERS), name);
      hashes.add(head(api, etl).getHash());
    }
    forked.createTable(LINES, SCHEMA);
    String clash = head(api, etl).getHash();
    append(nessie.loadTable(ORDERS), "own");
    nessie.createTable(LINES, SCHEMA);
    String before = http.tip().id();

    assertThatThrownBy(() -> transplant(etl, hashes.get(0), clash).transplant())
        .isInstanceOf(NessieReferenceConflictException.class);
    assertThat(transplant(etl, hashes.get(0), hashes.get(1)).dryRun(true).transplant().wasApplied())
        .isFalse();
    assertThat(http.tip().id()).isEqualTo(before);

    assertThat(transplant(etl, hashes.get(0), hashes.get(1)).transplant().getResultantTargetHash())
        .isEqualTo(http.tip().id());
    assertThat(http.at(trunk + "~2").tip().id()).isEqualTo(before);
    assertThat(transplant(etl, hashes.get(0), hashes.get(1)).transplant().wasApplied()).isFalse();
    transplant(etl, hashes.get(2)).message("Pick c").transplant();
    assertThat(http.tip().message()).isEqualTo("Pick c");

    api.mergeRefIntoBranch()
        .fromRef(Branch.of(etl, hashes.get(2)))
        .branch(head(api, trunk))
        .merge();
    assertThat(files(nessie.loadTable(ORDERS))).containsExactly("a", "b", "c", "own");
  }

  @Test
  void severalTransplantedCommitsAreTheCallersPicks() throws IOException {
    nessie.createTable(ORDERS, SCHEMA);
    String etl = fork();
    List<String> hashes = new ArrayList<>();
    for (String name : List.of("a", "b")) {
      Table table = forked.loadTable(ORDERS);
      table.newFastAppend().appendFile(file(table, name)).set("flink.job-id", "job").commit();
      hashes.add(head(api, etl).getHash());
    }

    transplant(etl, hashes.get(0), hashes.get(1)).transplant();

    Table table = rest.loadTable(ORDERS);
    assertThat(files(table)).containsExactly("a", "b");
    assertThat(table.snapshots()).noneMatch(each -> each.summary().containsKey("flink.job-id"));
    assertThat(http.tip().author()).isNotEqualTo(http.at(etl).tip().author());
  }

  private TransplantCommitsBuilder transplant(String from, String... hashes) throws IOException {
    return api.transplantCommitsIntoBranch()
        .branch(head(api, trunk))
        .fromRefName(from)
        .hashesToTransplant(List.of(hashes));
  }

  @Test
  void viewsThatBothSidesChangedMerge() throws IOException {
    TableIdentifier name = TableIdentifier.of("db", "recent");
    nessie
        .buildView(name)
        .withSchema(SCHEMA)
        .withDefaultNamespace(name.namespace())
        .withQuery("spark", "select 1 id")
        .create();
    String etl = fork();
    nessie.loadView(name).updateProperties().set("a", "1").commit();
    forked.loadView(name).updateProperties().set("b", "2").commit();

    merge(api, etl, trunk).merge();

    assertThat(rest.loadView(name).properties()).isEqualTo(Map.of("a", "1", "b", "2"));
    assertThat(nessie.loadView(name).properties()).containsKeys("a", "b");
    nessie.renameView(name, LINES);
    assertThat(rest.listViews(name.namespace())).containsExactly(LINES);
  }

  @Test
  void aTableWhoseMetadataIsGoneCanBeDropped() {
    Table table = nessie.createTable(ORDERS, SCHEMA);
    table.io().deleteFile(metadata(table).metadataFileLocation());

    assertThat(nessie.dropTable(ORDERS)).isTrue();

    assertThat(rest.listTables(ORDERS.namespace())).isEmpty();
  }
}
