package io.moraine.server.nessie;

import static io.moraine.server.nessie.Clients.SCHEMA;
import static io.moraine.server.nessie.Clients.append;
import static io.moraine.server.nessie.Clients.file;
import static io.moraine.server.nessie.Clients.files;
import static io.moraine.server.nessie.Clients.head;
import static io.moraine.server.nessie.Clients.merge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.projectnessie.client.api.TransplantCommitsBuilder;
import org.projectnessie.error.NessieReferenceConflictException;
import org.projectnessie.model.Branch;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.MergeBehavior;
import org.projectnessie.model.MergeResponse;

/** Merges and transplants of what Iceberg's {@code NessieCatalog} wrote. */
class NessieMergeIT extends BesideRest {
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

  private TransplantCommitsBuilder transplant(String from, String... hashes) throws IOException {
    return api.transplantCommitsIntoBranch()
        .branch(head(api, trunk))
        .fromRefName(from)
        .hashesToTransplant(List.of(hashes));
  }
}
