package io.moraine.server.nessie;

import static io.moraine.server.nessie.Clients.head;
import static io.moraine.server.nessie.Clients.merge;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.projectnessie.model.Conflict.ConflictType.CONTENT_ID_DIFFERS;
import static org.projectnessie.model.Conflict.ConflictType.KEY_DOES_NOT_EXIST;
import static org.projectnessie.model.Conflict.ConflictType.KEY_EXISTS;
import static org.projectnessie.model.Conflict.ConflictType.NAMESPACE_ABSENT;
import static org.projectnessie.model.Conflict.ConflictType.NAMESPACE_NOT_EMPTY;
import static org.projectnessie.model.Conflict.ConflictType.NOT_A_NAMESPACE;
import static org.projectnessie.model.Conflict.ConflictType.UNEXPECTED_HASH;
import static org.projectnessie.model.Conflict.ConflictType.VALUE_DIFFERS;

import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import io.moraine.testkit.MoraineServer;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.projectnessie.client.api.GetCommitLogBuilder;
import org.projectnessie.client.api.GetEntriesBuilder;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.error.NessieBadRequestException;
import org.projectnessie.error.NessieContentNotFoundException;
import org.projectnessie.error.NessieForbiddenException;
import org.projectnessie.error.NessieReferenceAlreadyExistsException;
import org.projectnessie.error.NessieReferenceConflictException;
import org.projectnessie.error.NessieReferenceNotFoundException;
import org.projectnessie.model.Branch;
import org.projectnessie.model.CommitMeta;
import org.projectnessie.model.Conflict;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.EntriesResponse;
import org.projectnessie.model.FetchOption;
import org.projectnessie.model.IcebergTable;
import org.projectnessie.model.Namespace;
import org.projectnessie.model.Operation;
import org.projectnessie.model.Operation.Delete;
import org.projectnessie.model.Operation.Put;
import org.projectnessie.model.Operation.Unchanged;
import org.projectnessie.model.ReferenceMetadata;
import org.projectnessie.model.Tag;
import org.projectnessie.model.UDF;

/** Each route through Nessie's own client, and what that client cannot send. */
@ExtendWith(SharedServer.class)
class NessieClientIT {
  private Rest http;
  private String branch;
  @AutoClose private NessieApiV2 api;

  @BeforeEach
  void connect(MoraineServer server, Rest onBranch) {
    http = onBranch;
    branch = onBranch.revision();
    api = new Clients(server, SharedServer.allowedFolder(server), null).api();
  }

  @Test
  void referencesAreCreatedListedAssignedAndDeleted() throws IOException {
    assertThat(api.getConfig().getDefaultBranch()).isEqualTo(api.getDefaultBranch().getName());
    Branch first = head(api, branch);
    Branch second = commit(first, namespace("more"));
    Branch copy = Branch.of(branch + "/copy", first.getHash());
    Tag tag = Tag.of(branch + "/v1", second.getHash());
    http.server().client().createBranch(branch + "/größe", branch);

    assertThat(api.createReference().sourceRefName(branch).reference(copy).create())
        .isEqualTo(copy);
    assertThat(api.createReference().reference(tag).create()).isEqualTo(tag);
    assertThatThrownBy(() -> api.createReference().reference(tag).create())
        .isInstanceOf(NessieReferenceAlreadyExistsException.class);
    String ours = "ref.name.startsWith('%s/')".formatted(branch);
    assertThat(api.getAllReferences().filter(ours).maxRecords(1).stream())
        .containsExactly(copy, tag);
    assertThat(api.getAllReferences().filter(ours + " && refType == 'TAG'").stream())
        .containsExactly(tag);
    ReferenceMetadata about =
        api.getReference().refName(branch).fetch(FetchOption.ALL).get().getMetadata();
    assertThat(about.getNumCommitsAhead()).isEqualTo(2);
    assertThat(about.getCommitMetaOfHEAD().getHash()).isEqualTo(second.getHash());

    assertThat(api.assignReference().reference(copy).assignTo(second).assignAndGet().getHash())
        .isEqualTo(second.getHash());
    api.assignReference().reference(tag).assignTo(first).assign();
    assertThat(api.getReference().refName(tag.getName()).get())
        .isEqualTo(Tag.of(tag.getName(), first.getHash()));
    assertConflict(
        () -> api.assignReference().reference(copy).assignTo(first).assign(), UNEXPECTED_HASH);
    assertConflict(() -> api.deleteReference().reference(tag).delete(), UNEXPECTED_HASH);
    assertThatThrownBy(() -> commit(Branch.of(tag.getName(), first.getHash()), namespace("x")))
        .hasMessageContaining("read-only");

    api.deleteReference().reference(head(api, copy.getName())).delete();
    assertThatThrownBy(() -> head(api, copy.getName()))
        .isInstanceOf(NessieReferenceNotFoundException.class);
    assertThatThrownBy(() -> api.deleteReference().reference(api.getDefaultBranch()).delete())
        .isInstanceOf(NessieForbiddenException.class);
  }

  @Test
  void eachConflictHasItsKind() throws IOException {
    http.createTable("orders");
    Branch old = head(api, branch);
    Namespace db = (Namespace) api.getContent().reference(old).getSingle(key("db")).getContent();
    Operation edit =
        Put.of(key("db"), Namespace.builder().from(db).putProperties("a", "1").build());
    commit(old, edit);
    Branch now = commit(old, namespace("a.b"), namespace("a"), Unchanged.of(key("db.orders")));

    assertConflict(() -> commit(old, edit), VALUE_DIFFERS);
    assertConflict(() -> commit(old, Unchanged.of(key("db")), namespace("x")), VALUE_DIFFERS);
    assertConflict(() -> commit(old, namespace("a")), KEY_EXISTS);
    assertConflict(() -> commit(now, namespace("db.orders")), KEY_EXISTS);
    assertConflict(() -> commit(now, Delete.of(key("x"))), KEY_DOES_NOT_EXIST);
    assertConflict(() -> commit(now, namespace("x.y.z")), NAMESPACE_ABSENT, NAMESPACE_ABSENT);
    assertConflict(() -> commit(now, namespace("db.orders.z")), NOT_A_NAMESPACE);
    assertConflict(() -> commit(now, Delete.of(key("a"))), NAMESPACE_NOT_EMPTY);
    assertConflict(() -> commit(now, Delete.of(key("a.b")), namespace("a.b.c")), NAMESPACE_ABSENT);
    assertConflict(
        () -> commit(now, Put.of(key("a"), Namespace.of("a").withId(db.getId()))),
        CONTENT_ID_DIFFERS);
    assertThat(head(api, branch)).isEqualTo(now);

    Content orders = api.getContent().reference(now).getSingle(key("db.orders")).getContent();
    commit(
        now,
        Delete.of(key("db")),
        Delete.of(key("db.orders")),
        Put.of(key("a.orders"), orders),
        Delete.of(key("a.b")),
        namespace("a.b"));
    assertThat(names(api.getEntries())).containsExactly("a", "a.b", "a.orders");
    assertThat(api.getContent().refName(branch).getSingle(key("a.orders")).getContent())
        .isEqualTo(orders);
  }

  @Test
  void entriesComeWholeOrFilteredAndPaged() throws IOException {
    http.createTable("v1.2/%+ *");
    http.createView("recent");
    commit(
        head(api, branch),
        IntStream.range(0, 1200).mapToObj(i -> namespace("db.n" + i)).toArray(Operation[]::new));
    ContentKey odd = ContentKey.of("db", "v1.2/%+ *");

    assertThat(api.getEntries().refName(branch).get().getEntries()).hasSize(1203);
    assertThat(names(api.getEntries().maxRecords(500))).hasSize(1203).doesNotHaveDuplicates();
    assertThat(names(api.getEntries().maxRecords(1).filter("entry.contentType != 'NAMESPACE'")))
        .containsExactly("db.recent", odd.toString());
    assertThat(
            names(
                api.getEntries()
                    .filter("entry.name.matches('^n119[89]$') && entry.namespace == 'db'")))
        .containsExactly("db.n1198", "db.n1199");
    assertThat(names(api.getEntries().minKey(key("db.n998")).maxKey(key("db.recent"))))
        .containsExactly("db.n998", "db.n999", "db.recent");
    assertThat(names(api.getEntries().prefixKey(key("db.n1")))).containsExactly("db.n1");
    Content table = api.getContent().refName(branch).getSingle(odd).getContent();
    assertThat(api.getEntries().refName(branch).key(odd).withContent(true).stream())
        .extracting(EntriesResponse.Entry::getContent)
        .containsExactly(table);
    assertThat(api.getContent().refName(branch).key(odd).key(key("no")).get())
        .containsOnlyKeys(odd);
    assertThatThrownBy(() -> api.getContent().refName(branch).getSingle(key("no")))
        .isInstanceOf(NessieContentNotFoundException.class);
    String tree = "/api/v2/trees/" + branch + "@";
    assertThat(http.get(tree + "/contents/.db.v1*.2*%7B*%5B%2B%20**").expect(200).at("/content/id"))
        .isEqualTo(table.getId());
    assertThat(http.get(tree + "/contents?key=db").expect(200).at("/contents/0/content/type"))
        .isEqualTo("NAMESPACE");
    assertThat(http.get(tree).expect(200).at("/reference/name")).isEqualTo(branch);
    assertThat(http.get(tree + "/diff/" + branch + "@").expect(200).at("/diffs")).isEqualTo("[]");
  }

  @Test
  void theLogFollowsFirstParentsAndKeepsWhatClientsSay() throws IOException {
    Branch start = head(api, branch);
    String side = http.fork("side").revision();
    Instant written = Instant.parse("2020-01-02T03:04:05Z");
    Branch described =
        api.commitMultipleOperations()
            .branch(start)
            .commitMeta(
                CommitMeta.builder()
                    .message("Described")
                    .addAllAuthors("ann", "bob")
                    .signedOffBy("cy")
                    .authorTime(written)
                    .putProperties("preview-for", "main")
                    .build())
            .operation(namespace("a"))
            .commit();
    Branch aside = commit(head(api, side), namespace("b"), Delete.of(key("db")));
    String merged = merge(api, side, branch).merge().getResultantTargetHash();

    assertThat(hashes(api.getCommitLog().maxRecords(1)))
        .containsExactly(merged, described.getHash(), start.getHash());
    assertThat(hashes(api.getCommitLog().untilHash(described.getHash())))
        .containsExactly(merged, described.getHash());
    assertThat(hashes(api.getCommitLog().hashOnRef("^2")))
        .containsExactly(aside.getHash(), start.getHash());
    assertThat(hashes(api.getCommitLog().hashOnRef(merged.substring(0, 8) + "~2")))
        .containsExactly(start.getHash());
    assertThat(hashes(api.getCommitLog().hashOnRef("*2999-01-01T00:00:00Z"))).hasSize(3);
    assertThat(
            hashes(
                api.getCommitLog()
                    .filter("timestamp(commit.authorTime) < timestamp('2021-01-01T00:00:00Z')")))
        .containsExactly(described.getHash());
    CommitMeta meta =
        api.getCommitLog()
            .hashOnRef(described.getHash())
            .get()
            .getLogEntries()
            .get(0)
            .getCommitMeta();
    assertThat(meta.getAllAuthors()).containsExactly("ann", "bob");
    assertThat(meta.getSignedOffBy()).isEqualTo("cy");
    assertThat(meta.getProperties()).isEqualTo(Map.of("preview-for", "main"));
    assertThat(http.at(described.getHash()).tip().properties()).doesNotContainKey("preview-for");

    assertThat(
            api
                .getCommitLog()
                .refName(branch)
                .fetch(FetchOption.ALL)
                .filter("operations.exists(op, op.type == 'DELETE' && op.key == 'db')")
                .stream())
        .singleElement()
        .satisfies(
            entry -> {
              assertThat(entry.getCommitMeta().getParentCommitHashes())
                  .containsExactly(described.getHash(), aside.getHash());
              assertThat(entry.getOperations())
                  .extracting(Operation::getKey)
                  .containsExactly(key("b"), key("db"));
            });
    assertThat(api.getDiff().fromRef(start).toRefName(branch).maxRecords(1).stream())
        .extracting(diff -> diff.getKey() + (diff.getTo() == null ? " gone" : " new"))
        .containsExactly("a new", "b new", "db gone");
    assertThat(api.getDiff().fromRef(start).toRefName(branch).filter("key.name == 'b'").stream())
        .hasSize(1);
    assertThatThrownBy(() -> api.getEntries().refName(side).hashOnRef(merged).get())
        .isInstanceOf(NessieReferenceNotFoundException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          entry.name ==                       | The filter is not valid
          other.name == 'a'                   | undeclared reference
          entry.nope == 'a'                   | The filter failed
          entry.name                          | must be true or false
          entry.name + entry.name == 'a'      | cannot join
          [1].map(a, [a, a]) == []            | The filter is not valid
          entry.name.matches('(a{100}){9}')   | The filter
          """)
  void aBadFilterIsRefused(String filter, String reason) {
    assertThatThrownBy(() -> names(api.getEntries().filter(filter)))
        .isInstanceOf(NessieBadRequestException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void aCostlyFilterIsStopped() {
    String list = "[" + "1,".repeat(300) + "1]";
    String nested = "%s.all(a, %s.all(b, %s.all(c, a == c)))".formatted(list, list, list);

    assertThatThrownBy(() -> names(api.getEntries().filter(nested)))
        .hasMessageContaining("Iteration budget exceeded");
    assertThatThrownBy(() -> names(api.getEntries().filter("true || ".repeat(600) + "true")))
        .hasMessageContaining("exceeds limit");
  }

  @Test
  void whatIsNotSupportedIsRefusedByName() throws IOException {
    Branch head = head(api, branch);
    String tree = "/api/v2/trees/" + branch + "@" + head.getHash();
    String merge = "{'fromRefName':'%s','fromHash':'%s',%%s}".formatted(branch, head.getHash());

    assertThatThrownBy(() -> commit(head, Put.of(key("db.f"), UDF.udf("file:///f", "1", "1"))))
        .hasMessageContaining("The content type 'UDF' is not supported");
    assertThatThrownBy(() -> commit(head, Put.of(key("top"), IcebergTable.of("/t", 1, 0, 0, 0))))
        .hasMessageContaining("must be in a namespace");
    assertThatThrownBy(() -> commit(head, namespace("a"), namespace("a")))
        .hasMessageContaining("two operations on a");
    assertThatThrownBy(() -> api.referenceHistory().refName(branch).get())
        .hasMessageContaining("not supported");
    assertThatThrownBy(() -> commit(Branch.of(branch, null), namespace("a")))
        .hasMessageContaining("needs a hash");
    http.post(tree + "/history/merge", merge.formatted("'dryrun':true"))
        .expect(400)
        .saying("'dryrun' is not supported");
    http.post(
            tree + "/history/merge",
            merge.formatted(
                "'keyMergeModes':[{'key':{'elements':['db']},'resolvedContent':{'a':1}}]"))
        .expect(400)
        .saying("'keyMergeModes.resolvedContent' is not supported");
    http.post(tree + "/history/commit", "{'operations':[7]}").expect(400).saying("BAD_REQUEST");
    http.get(tree + "x/entries").expect(400).saying("is not a hash");
    http.get(tree + "/entries?page-token=x").expect(400).saying("page token");
    assertThat(head(api, branch)).isEqualTo(head);
    assertThat(http.get("/q/openapi").expect(200).text()).doesNotContain("/api/v2");
  }

  private static ContentKey key(String dotted) {
    return ContentKey.fromPathString(dotted);
  }

  private static Operation namespace(String dotted) {
    return Put.of(key(dotted), Namespace.of(key(dotted)));
  }

  private Branch commit(Branch expected, Operation... operations) throws IOException {
    return api.commitMultipleOperations()
        .branch(expected)
        .commitMeta(CommitMeta.fromMessage("A commit"))
        .operations(List.of(operations))
        .commit();
  }

  private List<String> names(GetEntriesBuilder request) throws IOException {
    return request.refName(branch).stream().map(entry -> entry.getName().toString()).toList();
  }

  private List<String> hashes(GetCommitLogBuilder request) throws IOException {
    return request.refName(branch).stream().map(entry -> entry.getCommitMeta().getHash()).toList();
  }

  private static void assertConflict(ThrowingCallable request, Conflict.ConflictType... kinds) {
    assertThatThrownBy(request)
        .isInstanceOfSatisfying(
            NessieReferenceConflictException.class,
            e ->
                assertThat(e.getErrorDetails().conflicts())
                    .extracting(Conflict::conflictType)
                    .containsExactly(kinds));
  }
}
