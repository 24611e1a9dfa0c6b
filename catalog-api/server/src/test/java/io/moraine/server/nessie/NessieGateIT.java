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

import io.moraine.client.MoraineClient;
import io.moraine.client.api.CheckReport;
import io.moraine.client.api.CheckRun;
import io.moraine.client.api.GcRequest;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.ResetRequest;
import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.Secured;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.error.NessieBadRequestException;
import org.projectnessie.error.NessieForbiddenException;
import org.projectnessie.error.NessieReferenceNotFoundException;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.Detached;
import org.projectnessie.model.FetchOption;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Operation;
import org.projectnessie.model.Reference;
import org.projectnessie.model.Tag;

/** Grants, the policy and garbage collection, as Nessie's clients meet them. */
class NessieGateIT {
  private static final TableIdentifier ORDERS = TableIdentifier.of("db", "orders");
  private static final TableIdentifier PAY = TableIdentifier.of("hr", "pay");
  private static final ContentKey ORDERS_KEY = ContentKey.of("db", "orders");

  @AutoClose private static MoraineServer server;
  private static MoraineClient moraine;
  private static Clients admin;
  @AutoClose private static NessieApiV2 api;

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    server =
        Secured.withTokens(MoraineServer.builder(data).flags("--allow-client-deletes")).start();
    moraine = Secured.admin(server);
    admin = new Clients(server, data.resolve("warehouse"), Secured.ADMIN_TOKEN);
    api = admin.api();
    try (RESTCatalog rest = admin.rest("main")) {
      for (TableIdentifier table : List.of(ORDERS, PAY)) {
        rest.createNamespace(table.namespace());
        rest.createTable(table, SCHEMA);
      }
    }
  }

  @Test
  void aWriterOfOneNamespaceWritesAndSeesOnlyThat() throws IOException {
    Clients ann = admin.as(Secured.token(server, "ann", "read main db", "write ann/* db"));
    try (NessieApiV2 hers = ann.api();
        NessieCatalog onMain = ann.nessie("main");
        NessieCatalog nessie = ann.nessie("ann/1");
        NessieCatalog all = admin.nessie("ann/1")) {
      hers.createReference()
          .sourceRefName("main")
          .reference(Branch.of("ann/1", hers.getDefaultBranch().getHash()))
          .create();
      Table orders = nessie.loadTable(ORDERS);
      append(orders, "a");
      assertThat(moraine.commit("ann/1").author()).isEqualTo("ann");
      Table pay = all.loadTable(PAY);
      append(pay, "b");
      String hidden = metadata(pay).metadataFileLocation();

      assertThat(nessie.listNamespaces()).containsExactly(ORDERS.namespace());
      assertThat(hers.getCommitLog().refName("ann/1").fetch(FetchOption.ALL).get().toString())
          .contains("db.orders")
          .doesNotContain("pay");
      assertThat(
              hers
                  .getCommitLog()
                  .refName("ann/1")
                  .filter("commit.message.contains('pay')")
                  .stream())
          .isEmpty();
      assertForbidden(() -> nessie.loadTable(PAY), "read on the ref ann/1 in the namespace hr");
      assertForbidden(() -> append(onMain.loadTable(ORDERS), "c"), "write on the ref main");
      assertForbidden(() -> merge(hers, "ann/1", "main").merge(), "merge on the ref main");
      assertForbidden(
          () -> nessie.createTable(TableIdentifier.of("db", "new"), SCHEMA), "where files are");
      assertForbidden(
          () -> orders.updateProperties().set("write.data.path", pay.location()).commit(),
          "where files are");
      assertForbidden(
          () -> put(hers, "ann/1", IcebergTable.of(hidden, 1, 0, 0, 0, orders.uuid().toString())),
          "where files are");
      assertThat(files(all.loadTable(ORDERS))).containsExactly("a");
    }
  }

  @Test
  void aHashReachesNoFurtherThanItsReference() throws IOException {
    moraine.createBranch("private", "main");
    try (NessieCatalog nessie = admin.nessie("private");
        NessieApiV2 bob =
            admin.as(Secured.token(server, "bob", "read main", "write bob/*")).api()) {
      append(nessie.loadTable(ORDERS), "a");
      String hash = head(api, "private").getHash();
      Branch own = Branch.of("bob/1", bob.getDefaultBranch().getHash());
      bob.createReference().reference(own).create();

      for (String ref : Arrays.asList("main", "private", null)) {
        Reference named = ref == null ? Detached.of(hash) : Branch.of(ref, hash);
        List<ThrowingCallable> requests =
            List.of(
                () -> bob.getEntries().reference(named).get(),
                () -> bob.getContent().reference(named).key(ORDERS_KEY).get(),
                () -> bob.getCommitLog().reference(named).get(),
                () -> bob.getDiff().fromRefName("main").toRef(named).get(),
                () -> bob.assignReference().reference(own).assignTo(named).assign(),
                () -> bob.mergeRefIntoBranch().branch(own).fromRef(named).merge(),
                () ->
                    bob.createReference()
                        .sourceRefName(ref)
                        .reference(Tag.of("bob/2", hash))
                        .create());
        for (ThrowingCallable request : requests) {
          assertThatThrownBy(request)
              .isInstanceOf(
                  "main".equals(ref)
                      ? NessieReferenceNotFoundException.class
                      : NessieForbiddenException.class);
        }
      }
      assertThat(bob.getAllReferences().stream())
          .extracting(Reference::getName)
          .containsExactly("bob/1", "main");
    }
  }

  @Test
  void onlyACheckedMergeMovesAProtectedBranch() throws IOException {
    moraine.createBranch("prod", "main");
    moraine.createBranch("etl", "main");
    moraine
        .policies()
        .apply(
            PolicyRequest.of(
                "branches: {prod: {direct-writes: false, checks: [{name: review, external:"
                    + " true}]}}"));
    try (NessieCatalog prod = admin.nessie("prod");
        NessieCatalog etl = admin.nessie("etl")) {
      List<String> hashes = new ArrayList<>();
      for (String name : List.of("a", "b")) {
        append(etl.loadTable(ORDERS), name);
        hashes.add(head(api, "etl").getHash());
      }
      Branch before = head(api, "prod");

      assertForbidden(() -> append(prod.loadTable(ORDERS), "x"), "only merges move it");
      assertForbidden(
          () -> api.assignReference().reference(before).assignTo(head(api, "etl")).assign(),
          "prod is protected");
      assertForbidden(() -> api.deleteReference().reference(before).delete(), "prod is protected");
      assertForbidden(() -> transplant(before, hashes), "prod is protected");
      assertForbidden(() -> transplant(before, hashes.subList(0, 1)), "1 pending (review)");
      assertForbidden(() -> merge(api, "etl", "prod").merge(), "1 pending (review)");
      assertThat(head(api, "prod")).isEqualTo(before);

      String preview = moraine.audit(MergeRequest.of("etl", "prod")).preview();
      moraine
          .policies()
          .report(new CheckReport(preview, "review", true, null, null, null, null, null, null));
      merge(api, "etl", "prod").merge();

      assertThat(files(prod.loadTable(ORDERS))).containsExactly("a", "b");
      assertThat(moraine.policies().checkRunsOfCommit("prod", PageRequest.first(10)).items())
          .extracting(CheckRun::outcome)
          .contains("published");
    }
  }

  @Test
  void aCommitCannotBringBackWhatWasCollected() throws IOException {
    moraine.createBranch("collected", "main");
    try (NessieCatalog nessie = admin.nessie("collected")) {
      Table table = nessie.loadTable(ORDERS);
      table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
      TableMetadata old = metadata(table);
      String oldHash = head(api, "collected").getHash();
      moraine.reset(ResetRequest.of("collected", "main"));
      Job job = moraine.jobs().startGc(GcRequest.defaults().withRetain("0").withGrace("0"));
      assertThat(moraine.jobs().await(job.id()).state()).isEqualTo(JobState.SUCCEEDED);
      String location = table.location() + "/metadata/again.metadata.json";
      TableMetadataParser.write(old, table.io().newOutputFile(location));
      IcebergTable again =
          IcebergTable.of(location, old.currentSnapshot().snapshotId(), 0, 0, 0, old.uuid());

      assertThatThrownBy(() -> put(api, "collected", again))
          .isInstanceOf(NessieBadRequestException.class)
          .hasMessageContaining("is gone");
      Table current = nessie.loadTable(ORDERS);
      assertThatThrownBy(() -> current.newFastAppend().appendFile(file(current, "late")).commit())
          .hasMessageContaining("late.parquet is gone");
      assertThatThrownBy(() -> api.getEntries().hashOnRef(oldHash).get())
          .hasMessageContaining("past retention");
      assertThat(api.getCommitLog().refName("main").fetch(FetchOption.ALL).stream()).hasSize(4);
    }
  }

  @Test
  void aServerMayLetClientsCleanUp() throws IOException {
    moraine.createBranch("tidy", "main");
    try (NessieCatalog nessie = admin.nessie("tidy")) {
      Table table = nessie.createTable(TableIdentifier.of("db", "tidy"), SCHEMA);

      table
          .updateProperties()
          .set("gc.enabled", "true")
          .set("write.metadata.delete-after-commit.enabled", "true")
          .commit();

      assertThat(table.properties())
          .containsEntry("gc.enabled", "true")
          .containsEntry("write.metadata.delete-after-commit.enabled", "true");
    }
  }

  private static void put(NessieApiV2 client, String branch, IcebergTable content)
      throws IOException {
    client
        .commitMultipleOperations()
        .branch(head(client, branch))
        .commitMeta(CommitMeta.fromMessage("Put"))
        .operation(Operation.Put.of(ORDERS_KEY, content))
        .commit();
  }

  private static void transplant(Branch onto, List<String> hashes) throws IOException {
    api.transplantCommitsIntoBranch()
        .branch(onto)
        .fromRefName("etl")
        .hashesToTransplant(hashes)
        .transplant();
  }

  private static void assertForbidden(ThrowingCallable request, String reason) {
    assertThatThrownBy(request)
        .isInstanceOf(NessieForbiddenException.class)
        .hasMessageContaining(reason);
  }
}
