package io.moraine.server.api;

import static io.moraine.server.api.Refusals.refused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.ApiHeaders;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Ref;
import io.moraine.client.api.RefType;
import io.moraine.client.api.ReflogEntry;
import io.moraine.client.api.ResetRequest;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedServer.class)
class RefsIT {
  private Rest rest;
  private MoraineClient client;
  private String branch;

  @BeforeEach
  void connect(Rest newBranch) {
    rest = newBranch;
    client = MoraineClient.builder(rest.server().url()).author("nightly jöb").build();
    branch = rest.revision();
  }

  @Test
  void infoNamesTheDefaults() {
    assertThat(client.info().defaultBranch()).isEqualTo("main");
    assertThat(client.info().warehouse()).endsWith("/warehouse");
  }

  @Test
  void refsAreSearchedAlsoOnceDeleted() {
    String stem = branch + "/Needle-";
    String search = branch + "/nEEDLE";
    List.of("a", "b", "c", "d").forEach(last -> client.createBranch(stem + last, branch));
    List.of("a", "b", "c").forEach(last -> client.deleteRef(RefType.BRANCH, stem + last));
    client.createTag(stem + "b", "main");

    assertThat(
            MoraineClient.all(
                page -> client.searchRefs(search, new PageRequest(1, page.pageToken()))))
        .extracting(Ref::name)
        .containsExactly(stem + "b", stem + "d");
    assertThat(
            MoraineClient.all(
                page -> client.deletedRefs(search, new PageRequest(1, page.pageToken()))))
        .containsExactly(
            client.reflog(stem + "a", PageRequest.first(1)).items().get(0),
            client.reflog(stem + "c", PageRequest.first(1)).items().get(0));
  }

  @Test
  void refsAreCreatedListedAndDeleted() {
    Ref tag = client.createTag(branch + "/b", branch + "~1");
    Ref child = client.createBranch(branch + "/a", branch);
    assertThat(tag.commit()).isEqualTo(client.ref("main").commit());
    assertThat(client.ref(child.name())).isEqualTo(child);

    assertThat(MoraineClient.all(page -> client.refs(new PageRequest(3, page.pageToken()))))
        .containsSequence(child, tag)
        .doesNotHaveDuplicates();
    assertThat(MoraineClient.all(page -> client.refs(RefType.TAG, page)))
        .contains(tag)
        .doesNotContain(child);
    assertThat(rest.get("/api/v1/refs?prefix=" + branch + "/").json().findValuesAsText("name"))
        .containsExactly(child.name(), tag.name());

    refused(409, "REF_EXISTS", () -> client.createBranch(tag.name(), "main"));
    refused(404, "REF_NOT_FOUND", () -> client.deleteRef(RefType.BRANCH, tag.name()));
    refused(
        409, "BRANCH_MOVED", () -> client.deleteRef(RefType.BRANCH, child.name(), tag.commit()));
    assertThat(client.deleteRef(RefType.BRANCH, child.name(), child.commit())).isEqualTo(child);
    refused(404, "REF_NOT_FOUND", () -> client.ref(child.name()));
    refused(403, "DEFAULT_BRANCH", () -> client.deleteRef(RefType.BRANCH, "main"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a b", "a@b", "a~1", "a+b", "a..b", "/a", "a/", "-a", "HEAD"})
  void invalidNameIsRefused(String name) {
    refused(400, "INVALID_REQUEST", () -> client.createBranch(name, "main"));
  }

  @Test
  void mistypedRefGetsSuggestion() {
    assertThat(refused(404, "REF_NOT_FOUND", () -> client.commit("mainn")).error().hint())
        .isEqualTo("Did you mean 'main'?");
  }

  @Test
  void resetCanBeUndoneFromTheReflog() {
    rest.createTable("t");
    String before = rest.tip().id();
    refused(
        409,
        "BRANCH_MOVED",
        () -> client.reset(ResetRequest.of(branch, "main").withExpected("0000000")));
    refused(400, "READ_ONLY_REVISION", () -> client.reset(ResetRequest.of(before, "main")));

    ReflogEntry move = client.reset(ResetRequest.of(branch, branch + "~1").withExpected(before));

    rest.load("t").expect(404);
    assertThat(client.reflog(branch, PageRequest.first(1)).items()).containsExactly(move);
    client.reset(ResetRequest.of(branch, move.before()));
    rest.load("t").expect(200);
  }

  @Test
  void reflogOutlivesItsRef() {
    rest.with(ApiHeaders.AUTHOR, "loader").createTable("t");
    client.reset(ResetRequest.of(branch, "main"));
    client.deleteRef(RefType.BRANCH, branch);
    assertThat(
            MoraineClient.all(page -> client.reflog(branch, new PageRequest(2, page.pageToken()))))
        .extracting(ReflogEntry::operation, ReflogEntry::author)
        .hasSize(5)
        .startsWith(
            tuple("delete", "nightly jöb"),
            tuple("reset", "nightly jöb"),
            tuple("commit", "loader"))
        .endsWith(tuple("create", "moraine-client"));
  }

  @Test
  void requestsAreReadStrictly() {
    rest.get("/api/v1/log?revv=main")
        .expectCode(400, "INVALID_REQUEST")
        .saying("Did you mean 'rev'?");
    rest.get("/api/v1/log?rev=").expectCode(400, "INVALID_REQUEST");
    rest.get("/api/v1/log?rev=main&rev=main").expectCode(400, "INVALID_REQUEST");
    rest.get("/api/v1/log?limit=0").expectCode(400, "INVALID_REQUEST");
    rest.post("/api/v1/merges", "{'source':'main','target':'main','dryrun':true}")
        .expectCode(400, "INVALID_REQUEST")
        .saying("Did you mean 'dryRun'?");
    for (String name : List.of("7", "1.5", "true", "['x']")) {
      rest.post("/api/v1/refs", "{'type':'tag','name':%s}".formatted(name))
          .expectCode(400, "INVALID_REQUEST")
          .saying("'name'");
    }
  }
}
