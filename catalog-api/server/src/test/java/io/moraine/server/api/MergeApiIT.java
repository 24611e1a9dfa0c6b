package io.moraine.server.api;

import static io.moraine.server.api.Refusals.refused;
import static io.moraine.server.http.Rest.TABLES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Conflict;
import io.moraine.client.api.MergeRequest;
import io.moraine.client.api.MergeResult;
import io.moraine.client.api.MergedEntry;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Side;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
class MergeApiIT {
  private Rest target;
  private Rest source;
  private MoraineClient client;
  private MergeRequest merge;

  @BeforeEach
  void fork(Rest branch) {
    target = branch;
    List.of("a", "b").forEach(target::createTable);
    source = target.fork("source");
    client = MoraineClient.builder(target.server().url()).author("publisher").build();
    merge = MergeRequest.of(source.revision(), target.revision());
  }

  @Test
  void oneCommitPublishesEveryTable() {
    source.append("a", 1);
    source.delete(TABLES + "/b").expect(204);
    source.createView("v");
    target.createTable("own");
    Commit before = target.tip();

    MergeResult rehearsed = client.merge(merge.asDryRun());
    assertThat(rehearsed.outcome()).isEqualTo("mergeable");
    assertThat(target.tip()).isEqualTo(before);
    MergeResult merged = client.merge(merge.withMessage("Publish May"));

    assertThat(merged.outcome()).isEqualTo("merged");
    assertThat(merged.entries())
        .isEqualTo(rehearsed.entries())
        .extracting(MergedEntry::name, MergedEntry::action)
        .containsExactlyInAnyOrder(
            tuple("db.a", "taken"), tuple("db.b", "dropped"), tuple("db.v", "added"));
    assertThat(target.tip())
        .extracting(Commit::id, Commit::parents, Commit::author, Commit::message)
        .containsExactly(
            merged.commit(), List.of(before.id(), source.tip().id()), "publisher", "Publish May");
    assertThat(target.load("a").at("/metadata/current-snapshot-id")).isEqualTo("1");
    assertThat(target.get(TABLES).json().findValuesAsText("name")).containsExactly("a", "own");
    assertThat(client.reflog(target.revision(), PageRequest.first(1)).items().get(0).operation())
        .isEqualTo("merge");
  }

  @Test
  void mergeCanBeRepeated() {
    source.append("a", 1);
    String commit = client.merge(merge).commit();
    assertThat(client.merge(merge))
        .extracting(MergeResult::outcome, MergeResult::commit)
        .containsExactly("already-merged", commit);
    source.append("a", 2);
    assertThat(client.merge(merge).outcome()).isEqualTo("merged");
    assertThat(target.load("a").at("/metadata/current-snapshot-id")).isEqualTo("2");
  }

  @Test
  void everyConflictIsReportedAndCanBeResolved() {
    source.append("a", 1);
    String change = source.tip().id();
    target.delete(TABLES + "/a").expect(204);
    String drop = target.tip().id();
    source.createTable("twin");
    String ourTwin = target.createTable("twin").at("/metadata/table-uuid");
    source.append("b", 1);
    Commit before = target.tip();

    for (MergeRequest request : List.of(merge, merge.asDryRun())) {
      List<Conflict> conflicts =
          refused(409, "MERGE_CONFLICT", () -> client.merge(request)).conflicts();
      assertThat(conflicts)
          .extracting(Conflict::name, Conflict::rule)
          .containsExactly(tuple("db.a", "dropped"), tuple("db.twin", "name-taken"));
      assertThat(List.of(conflicts.get(0).ours().id(), conflicts.get(0).theirs().id()))
          .containsExactly(drop, change);
    }
    MergeRequest half = merge.withResolution("db.a", Side.THEIRS);
    assertThat(refused(409, "MERGE_CONFLICT", () -> client.merge(half)).conflicts()).hasSize(1);
    assertThat(target.tip()).isEqualTo(before);

    client.merge(half.withResolution("db.twin", Side.OURS));

    assertThat(target.load("a").at("/metadata/current-snapshot-id")).isEqualTo("1");
    assertThat(target.load("b").at("/metadata/current-snapshot-id")).isEqualTo("1");
    assertThat(target.load("twin").at("/metadata/table-uuid")).isEqualTo(ourTwin);
  }

  @Test
  void onlyWhatWasAuditedIsPublished() {
    String audited = source.tip().id();
    source.append("a", 1);
    refused(409, "BRANCH_MOVED", () -> client.merge(merge.withExpectedSource(audited)));
    target.createTable("own");
    refused(409, "BRANCH_MOVED", () -> client.merge(merge.withExpectedTarget(audited)));
    assertThat(
            client
                .merge(
                    merge
                        .withExpectedSource(source.tip().id())
                        .withExpectedTarget(target.tip().id()))
                .outcome())
        .isEqualTo("merged");
  }

  @Test
  void bothSidesMustExistAndTheTargetBeBranch() {
    refused(
        404, "REF_NOT_FOUND", () -> client.merge(MergeRequest.of("missing", target.revision())));
    refused(
        404, "REF_NOT_FOUND", () -> client.merge(MergeRequest.of(source.revision(), "missing")));
    refused(
        400,
        "READ_ONLY_REVISION",
        () -> client.merge(MergeRequest.of(source.revision(), target.tip().id())));
  }
}
