package io.moraine.server.nessie;

import static io.moraine.server.nessie.Clients.SCHEMA;
import static io.moraine.server.nessie.Clients.append;
import static io.moraine.server.nessie.Clients.file;
import static io.moraine.server.nessie.Clients.files;
import static io.moraine.server.nessie.Clients.head;
import static io.moraine.server.nessie.Clients.metadata;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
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
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.projectnessie.error.NessieBadRequestException;
import org.projectnessie.error.NessieForbiddenException;
import org.projectnessie.error.NessieReferenceConflictException;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.ImmutableIcebergTable;
import org.projectnessie.model.Operation;

/** Commits of Iceberg's {@code NessieCatalog} beside its REST client, on the same tables. */
class NessieCatalogIT extends BesideRest {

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
  void aTableWhoseMetadataIsGoneCanBeDropped() {
    Table table = nessie.createTable(ORDERS, SCHEMA);
    table.io().deleteFile(metadata(table).metadataFileLocation());

    assertThat(nessie.dropTable(ORDERS)).isTrue();

    assertThat(rest.listTables(ORDERS.namespace())).isEmpty();
  }
}
