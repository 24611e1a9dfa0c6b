package io.moraine.server.api;

import static io.moraine.server.api.DailyOrders.NAME;
import static io.moraine.server.api.Refusals.refused;
import static io.moraine.server.http.Rest.TABLES;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Conflict;
import io.moraine.client.api.IsolationLevel;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.PickRequest;
import io.moraine.client.api.RebaseRequest;
import io.moraine.client.api.ReplacedRows;
import io.moraine.client.api.RestoreRequest;
import io.moraine.client.api.Side;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The routes that work inside a table. Both branches start with a file of 1 row on day 1. */
@ExtendWith(SharedServer.class)
class TableMergeApiIT {
  private Rest target;
  private Rest source;
  private DailyOrders ours;
  private DailyOrders theirs;
  private MoraineClient client;
  private MergeRequest merge;

  @BeforeEach
  void fork(Rest branch) {
    target = branch;
    target.createTable("rates");
    ours = new DailyOrders(target);
    ours.create();
    ours.append(1, 1);
    source = target.fork("source");
    theirs = new DailyOrders(source);
    client = target.server().client();
    merge = MergeRequest.of(source.revision(), target.revision());
  }

  @AfterEach
  void close() throws IOException {
    ours.close();
    theirs.close();
  }

  @Test
  void isolationDecidesWhatConflicts() {
    theirs.overwrite(1, 2);
    ours.append(1, 3);

    Conflict conflict = conflict(() -> client.merge(merge));
    assertThat(conflict)
        .extracting(Conflict::rule, Conflict::ours, Conflict::theirs)
        .containsExactly("partition-isolation", target.tip(), source.tip());
    assertThat(conflict(() -> client.merge(merge.withIsolation(IsolationLevel.TABLE))).rule())
        .isEqualTo("table-isolation");
    assertThat(summary(client.merge(merge.withIsolation(IsolationLevel.SNAPSHOT))))
        .isEqualTo("merged [replayed db.orders]");
    assertThat(ours.files()).containsExactly(2L, 3L);
  }

  @Test
  void replacedRowsConflictWithRowsThatTheSourceDidNotSee() {
    theirs.append(2, 2);
    ours.append(2, 3);

    assertThat(client.merge(merge.asDryRun()).warnings()).singleElement().asString().contains(NAME);
    assertThat(conflict(() -> client.merge(replacing(null))).rule()).isEqualTo("replaces");
    assertThat(conflict(() -> client.merge(replacing("day = 2"))).rule()).isEqualTo("replaces");
    for (String filter : List.of("", "day =", "month = 2", "day = 'two'")) {
      invalid(() -> client.merge(replacing(filter)));
    }
    client.merge(replacing("day = 3"));
    assertThat(ours.files()).containsExactly(1L, 2L, 3L);
  }

  @Test
  void anInputThatMovedConflicts() {
    source.createTable("report");
    ours.append(2, 2);

    assertThat(conflict(() -> client.merge(merge.withUnchanged(NAME))).rule())
        .isEqualTo("require-unchanged");
    refused(404, "TABLE_NOT_FOUND", () -> client.merge(merge.withUnchanged("db.missing")));
    assertThat(summary(client.merge(merge.withUnchanged("db.rates"))))
        .isEqualTo("merged [added db.report]");
  }

  @Test
  void aMissingManifestListIsNamed() {
    source.append("rates", 1);
    target.append("rates", 1);

    Conflict conflict = conflict(() -> client.merge(merge));
    assertThat(conflict.rule()).isEqualTo("unreadable");
    assertThat(conflict.message()).contains("snap-1.avro");
  }

  @Test
  void revertKeepsWhatCameLater() {
    ours.append(2, 2);
    PickRequest revert = PickRequest.of(target.tip().id(), target.revision());
    ours.append(3, 3);
    Commit before = target.tip();

    assertThat(summary(client.revert(revert.asDryRun())))
        .isEqualTo("applicable [reverted db.orders]");
    assertThat(target.tip()).isEqualTo(before);
    MergeResult result = client.revert(revert.withExpectedTarget(before.id()).withMessage("Undo"));

    assertThat(target.tip())
        .extracting(Commit::id, Commit::parents, Commit::message)
        .containsExactly(result.commit(), List.of(before.id()), "Undo");
    assertThat(ours.files()).containsExactly(1L, 3L);
    assertThat(summary(client.revert(revert))).isEqualTo("unchanged []");
  }

  @Test
  void revertConflictsWithALaterCommitThatBuildsOnIt() {
    ours.append(2, 2);
    Commit undone = target.tip();
    PickRequest revert = PickRequest.of(undone.id(), target.revision());
    ours.overwrite(2, 3);

    assertThat(conflict(() -> client.revert(revert)))
        .extracting(Conflict::ours, Conflict::theirs)
        .containsExactly(target.tip(), undone);
    client.revert(revert.withResolution(NAME, Side.THEIRS));
    assertThat(ours.files()).containsExactly(1L);
  }

  @Test
  void aPickedCommitIsNotMergedAgain() {
    theirs.append(2, 2);
    theirs.append(3, 3);
    ours.append(4, 4);
    PickRequest pick = PickRequest.of(source.revision(), target.revision());

    assertThat(conflict(() -> client.cherryPick(pick.withIsolation(IsolationLevel.TABLE))).rule())
        .isEqualTo("table-isolation");
    assertThat(summary(client.cherryPick(pick))).isEqualTo("applied [replayed db.orders]");
    assertThat(ours.files()).containsExactly(1L, 3L, 4L);
    assertThat(summary(client.cherryPick(pick))).isEqualTo("unchanged []");
    client.merge(merge);
    assertThat(ours.files()).containsExactly(1L, 2L, 3L, 4L);
  }

  @Test
  void rebaseMovesAllCommitsOrNone() {
    theirs.append(2, 2);
    theirs.overwrite(1, 3);
    ours.append(1, 4);
    Commit before = source.tip();
    RebaseRequest rebase = RebaseRequest.of(target.revision(), source.revision());
    RebaseRequest lenient = rebase.withIsolation(IsolationLevel.SNAPSHOT);

    assertThat(conflict(() -> client.rebase(rebase)).theirs()).isEqualTo(before);
    assertThat(client.rebase(lenient.asDryRun()).outcome()).isEqualTo("applicable");
    assertThat(source.tip()).isEqualTo(before);
    assertThat(summary(client.rebase(lenient))).isEqualTo("applied [replayed db.orders]");

    assertThat(client.commit(source.revision() + "~2")).isEqualTo(target.tip());
    assertThat(theirs.files()).containsExactly(2L, 3L, 4L);
    assertThat(client.rebase(rebase).outcome()).isEqualTo("unchanged");
  }

  @Test
  void restoreBringsBackOneTableOrAll() {
    target.delete(TABLES + "/orders").expect(204);
    target.createTable("later");
    RestoreRequest all = RestoreRequest.ofAll(source.revision(), target.revision());

    assertThat(summary(client.restore(all.asDryRun())))
        .isEqualTo("applicable [dropped db.later, restored db.orders]");
    assertThat(summary(client.restore(restoring(NAME).withMessage("Back"))))
        .isEqualTo("applied [restored db.orders]");
    assertThat(target.tip().message()).isEqualTo("Back");
    assertThat(ours.files()).containsExactly(1L);
    assertThat(client.restore(all).outcome()).isEqualTo("applied");
    assertThat(target.get(TABLES).json().findValuesAsText("name"))
        .containsExactly("orders", "rates");
    assertThat(summary(client.restore(RestoreRequest.ofAll(target.revision(), target.revision()))))
        .isEqualTo("unchanged []");
  }

  @Test
  void everyRouteChecksItsRevisions() {
    record Call(String from, String target, String expected) {}
    String stale = target.tip().id();
    ours.append(2, 2);
    String head = target.tip().id();
    List<Consumer<Call>> routes =
        List.of(
            c -> client.revert(PickRequest.of(c.from, c.target).withExpectedTarget(c.expected)),
            c -> client.cherryPick(PickRequest.of(c.from, c.target).withExpectedTarget(c.expected)),
            c -> client.rebase(RebaseRequest.of(c.from, c.target).withExpectedTarget(c.expected)),
            c ->
                client.restore(
                    RestoreRequest.ofAll(c.from, c.target).withExpectedTarget(c.expected)));
    for (Consumer<Call> route : routes) {
      refused(
          404, "REF_NOT_FOUND", () -> route.accept(new Call("missing", target.revision(), head)));
      refused(404, "REF_NOT_FOUND", () -> route.accept(new Call(stale, "missing", head)));
      refused(400, "READ_ONLY_REVISION", () -> route.accept(new Call(stale, head, head)));
      refused(409, "BRANCH_MOVED", () -> route.accept(new Call(stale, target.revision(), stale)));
    }
    assertThat(target.tip().id()).isEqualTo(head);
  }

  @Test
  void senselessRequestsAreRefused() {
    theirs.append(2, 2);
    String branch = target.revision();
    invalid(() -> client.revert(PickRequest.of(source.revision(), branch)));
    invalid(() -> client.revert(PickRequest.of("main", branch)));
    invalid(() -> client.revert(PickRequest.of(branch, branch).withMessage(" ")));
    String merged = client.merge(merge).commit();
    invalid(() -> client.cherryPick(PickRequest.of(merged, source.revision())));
    invalid(() -> client.restore(restoring()));
    invalid(() -> client.restore(restoring("db..orders")));
    invalid(
        () ->
            client.restore(
                new RestoreRequest(branch, branch, List.of(NAME), true, null, null, null)));
    refused(404, "TABLE_NOT_FOUND", () -> client.restore(restoring("db.missing")));
    target
        .post("/api/v1/rebases", "{'onto':'main','target':'%s','isolation':'x'}".formatted(branch))
        .expect(400);
    assertThat(target.tip().id()).isEqualTo(merged);
  }

  private MergeRequest replacing(String filter) {
    return merge.withReplaced(new ReplacedRows(NAME, filter));
  }

  private RestoreRequest restoring(String... tables) {
    return RestoreRequest.ofTables(source.revision(), target.revision(), List.of(tables));
  }

  private static void invalid(ThrowingCallable call) {
    refused(400, "INVALID_REQUEST", call);
  }

  private static Conflict conflict(ThrowingCallable call) {
    List<Conflict> conflicts = refused(409, "MERGE_CONFLICT", call).conflicts();
    assertThat(conflicts).hasSize(1);
    return conflicts.get(0);
  }

  private static String summary(MergeResult result) {
    return result.outcome()
        + " "
        + result.entries().stream().map(entry -> entry.action() + " " + entry.name()).toList();
  }
}
