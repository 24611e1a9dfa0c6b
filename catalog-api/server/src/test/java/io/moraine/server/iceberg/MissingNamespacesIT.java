package io.moraine.server.iceberg;

import static io.moraine.server.http.Json.SCHEMA;
import static io.moraine.server.http.Json.addSchema;
import static io.moraine.server.http.Json.commit;
import static io.moraine.server.http.Json.identifier;
import static io.moraine.server.http.Json.table;
import static io.moraine.server.http.Json.transaction;
import static io.moraine.server.http.Json.update;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.ApiHeaders;
import io.moraine.client.api.Commit;
import io.moraine.client.api.Entry;
import io.moraine.client.api.PageRequest;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The header with which a table gets its namespaces in its own commit. */
@ExtendWith(SharedServer.class)
class MissingNamespacesIT {
  private static final String DEEP = "namespaces/a%1Fb/tables";
  private static final String CREATE =
      commit(
          "{'type':'assert-create'}",
          addSchema(SCHEMA),
          update("set-current-schema", "schema-id", -1),
          update("add-spec", "spec", "{'spec-id':0,'fields':[]}"),
          update("set-default-spec", "spec-id", -1),
          update("add-sort-order", "sort-order", "{'order-id':0,'fields':[]}"),
          update("set-default-sort-order", "sort-order-id", -1));

  private Rest plain;
  private Rest rest;
  private Commit start;

  @BeforeEach
  void connect(Rest newBranch) {
    plain = newBranch;
    rest = plain.with(ApiHeaders.CREATE_NAMESPACES, "true");
    start = rest.tip();
  }

  @Test
  void createMakesThemOnlyWhenAsked() {
    plain.post(DEEP, table("t")).expect(404, "NoSuchNamespaceException");
    rest.post(DEEP, table("t")).expect(200);

    assertOneCommitLeaves("a", "a.b", "db", "a.b.t");
  }

  @Test
  void stagedCreateMakesThemAtItsCommit() {
    rest.post(DEEP, table("t", "'stage-create':true")).expect(200);
    assertThat(rest.tip()).isEqualTo(start);
    plain.post(DEEP + "/t", CREATE).expect(404, "NoSuchNamespaceException");
    rest.post(DEEP + "/t", CREATE).expect(200);

    assertOneCommitLeaves("a", "a.b", "db", "a.b.t");
  }

  @Test
  void transactionMakesSharedOnesOnce() {
    rest.post(
            "transactions/commit",
            transaction(create("'a'", "t"), create("'a','b'", "u"), create("'a','b'", "v")))
        .expect(204);

    assertOneCommitLeaves("a", "a.b", "db", "a.t", "a.b.u", "a.b.v");
  }

  @Test
  void renameMakesThem() {
    rest.createTable("t");
    start = rest.tip();
    String rename =
        "{'source':%s,'destination':{'namespace':['a'],'name':'t'}}".formatted(identifier("t"));
    plain.post("tables/rename", rename).expect(404, "NoSuchNamespaceException");
    rest.post("tables/rename", rename).expect(204);

    assertOneCommitLeaves("a", "db", "a.t");
  }

  @Test
  void refusedTableMakesNone() {
    rest.post(DEEP, table("t", "'properties':{'gc.enabled':'true'}")).expect(400);
    rest.post("transactions/commit", transaction(create("'a'", "t"), create("'a'", "t@main")))
        .expect(400);

    assertThat(rest.tip()).isEqualTo(start);
  }

  @Test
  void existingOneKeepsItsProperties() {
    rest.post("namespaces", "{'namespace':['a'],'properties':{'k':'v'}}").expect(200);
    rest.post(DEEP, table("t")).expect(200);

    assertThat(rest.get("namespaces/a").at("/properties")).isEqualTo("{'k':'v'}");
  }

  private static String create(String namespace, String name) {
    return "{'identifier':{'namespace':[%s],'name':'%s'},%s"
        .formatted(namespace, name, CREATE.substring(1));
  }

  private void assertOneCommitLeaves(String... names) {
    assertThat(rest.tip().parents()).containsExactly(start.id());
    assertThat(rest.server().client().entries(rest.revision(), PageRequest.first(10)).items())
        .map(Entry::name)
        .containsExactlyInAnyOrder(names);
  }
}
