package io.moraine.server.iceberg;

import static io.moraine.server.http.Json.SCHEMA;
import static io.moraine.server.http.Json.WIDER_SCHEMA;
import static io.moraine.server.http.Json.addSchema;
import static io.moraine.server.http.Json.addSnapshot;
import static io.moraine.server.http.Json.append;
import static io.moraine.server.http.Json.assertRef;
import static io.moraine.server.http.Json.change;
import static io.moraine.server.http.Json.commit;
import static io.moraine.server.http.Json.identifier;
import static io.moraine.server.http.Json.rename;
import static io.moraine.server.http.Json.setProperty;
import static io.moraine.server.http.Json.setRef;
import static io.moraine.server.http.Json.setStatistics;
import static io.moraine.server.http.Json.transaction;
import static io.moraine.server.http.Json.update;
import static io.moraine.server.http.Json.view;
import static io.moraine.server.http.Rest.TABLES;
import static io.moraine.server.http.Rest.VIEWS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.client.api.Commit;
import io.moraine.server.http.Json;
import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Requests that other Iceberg REST catalogs have got wrong. */
@ExtendWith(SharedServer.class)
class ProtocolCasesIT {
  @Test
  void ofTwoFirstAppendsTheSecondConflicts(Rest rest) {
    rest.createTable("t");
    rest.append("t", 1);
    rest.commit(
            "t", commit(assertRef("main", null), addSnapshot(7, 1), setRef("main", "branch", 7)))
        .expect(409, "CommitFailedException");
    assertThat(rest.load("t").at("/metadata/current-snapshot-id")).isEqualTo("1");
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 3})
  void sequenceNumberTakenOnAnotherRefConflicts(long snapshotWithOrWithoutParent, Rest rest) {
    rest.createTable("t");
    rest.update("t", addSnapshot(2, 1), setRef("audit", "branch", 2)).expect(200);
    long id = snapshotWithOrWithoutParent;
    rest.commit(
            "t", commit(assertRef("main", null), addSnapshot(id, 1), setRef("main", "branch", id)))
        .expect(409, "CommitFailedException");
  }

  @Test
  void transactionWithOneStaleChangeChangesNothing(Rest rest) {
    String good = rest.createTable("good").at("/metadata-location");
    rest.createTable("stale");
    String stale = rest.append("stale", 1).at("/metadata-location");

    rest.post(
            "transactions/commit",
            transaction(change("good", append(1)), change("stale", append(1))))
        .expect(409, "CommitFailedException");

    assertThat(rest.load("good").at("/metadata-location")).isEqualTo(good);
    assertThat(rest.load("stale").at("/metadata-location")).isEqualTo(stale);
  }

  @Test
  void transactionChangesOneTableTwiceInOrder(Rest rest) {
    rest.createTable("t");
    rest.post("transactions/commit", transaction(change("t", append(1)), change("t", append(2))))
        .expect(204);
    Reply table = rest.load("t");
    assertThat(table.json().at("/metadata/snapshots")).hasSize(2);
    assertThat(table.at("/metadata/current-snapshot-id")).isEqualTo("2");
  }

  @Test
  void renamesThatCannotBe(Rest rest) {
    rest.createTable("t");
    rest.createTable("other");
    rest.createView("v");
    rest.post("tables/rename", rename("t", "other")).expect(409, "AlreadyExistsException");
    rest.post("tables/rename", rename("t", "v")).expect(409, "AlreadyExistsException");
    rest.post("tables/rename", rename("missing", "u")).expect(404, "NoSuchTableException");
    rest.post(
            "tables/rename",
            "{'source':%s,'destination':{'namespace':['missing'],'name':'t'}}"
                .formatted(identifier("t")))
        .expect(404, "NoSuchNamespaceException");
  }

  @Test
  void headHasNoBody(Rest rest) {
    rest.createTable("t");
    rest.createView("v");
    for (String present : List.of(TABLES + "/t", VIEWS + "/v", "namespaces/db")) {
      assertThat(rest.head(present).expect(204).text()).isEmpty();
    }
    for (String missing : List.of(TABLES + "/v", VIEWS + "/t", "namespaces/missing")) {
      assertThat(rest.head(missing).expect(404).text()).isEmpty();
    }
  }

  @Test
  void viewOrNamespaceKeepsItsNamespaceFromBeingDropped(Rest rest) {
    rest.createView("v");
    rest.createNamespace("outer", "inner");
    rest.delete("namespaces/db").expect(409, "NamespaceNotEmptyException");
    rest.delete("namespaces/outer").expect(409, "NamespaceNotEmptyException");
  }

  @Test
  void stagedCreateLeavesNothing(Rest rest) {
    Commit before = rest.tip();
    Reply staged = rest.createTable("t", "'stage-create':true");
    rest.load("t").expect(404, "NoSuchTableException");
    assertThat(rest.tip()).isEqualTo(before);
    assertThat(pathOf(staged.at("/metadata/location"))).doesNotExist();
    rest.delete("namespaces/db").expect(204);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'updates':[",
        "",
        "null",
        "[]",
        "{}",
        "{'updates':[]} x",
        "{'updates':[],'updates':[]}",
        "{'requirements':[],'updates':[{'action':'melt'}]}",
        "{'requirements':[{'type':'assert-ice'}],'updates':[]}"
      })
  void malformedBodyIsBadRequest(String body, Rest rest) {
    rest.createTable("t");
    rest.commit("t", body).expect(400, "BadRequestException");
  }

  @Test
  void nestedNamespaceIsFoundInPathAndParent(Rest rest) {
    rest.createNamespace("a", "b", "c");
    assertThat(rest.get("namespaces/a%1Fb").at("/namespace")).isEqualTo("['a','b']");
    assertThat(rest.get("namespaces?parent=a%1Fb").at("/namespaces")).isEqualTo("[['a','b','c']]");
    assertThat(rest.get("namespaces?parent=a%251Fb").at("/namespaces"))
        .isEqualTo("[['a','b','c']]");
  }

  @Test
  void spaceAndPlusAreFoundInEverySpelling(Rest rest) {
    rest.createNamespace("a b");
    rest.createNamespace("c+d");
    assertThat(rest.get("namespaces/a%20b").at("/namespace/0")).isEqualTo("a b");
    assertThat(rest.get("namespaces/c%2Bd").at("/namespace/0")).isEqualTo("c+d");
    assertThat(rest.get("namespaces/a+b").at("/namespace/0")).isEqualTo("a b");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a/b", "../../x", "/", "a;b=c", "100%", "%2F", "a?b#c", "ü 雪 🧊", "metrics", "a.b", "{x}"
      })
  void oddTableNameIsReachableAndStaysInItsFolder(String name, Rest rest) {
    Path namespaceFolder = pathOf(rest.createTable("plain").at("/metadata/location")).getParent();
    String location = rest.createTable(name).at("/metadata/location");
    assertThat(rest.load(URLEncoder.encode(name, UTF_8)).at("/metadata/location"))
        .isEqualTo(location);
    assertThat(pathOf(location).normalize()).hasParent(namespaceFolder);
  }

  @Test
  void entityTagCoversSnapshotModeAndVersion(Rest rest) {
    rest.createTable("t");
    Rest cached = rest.with("If-None-Match", rest.load("t?snapshots=refs").header("ETag"));
    assertThat(cached.load("t?snapshots=refs").expect(304).text()).isEmpty();
    cached.load("t?snapshots=all").expect(200);
    rest.append("t", 1);
    cached.load("t?snapshots=refs").expect(200);
  }

  @Test
  void loadReturnsWhatCommitDidAndWhatTheFileHolds(Rest rest) throws IOException {
    rest.createTable("t");
    Reply committed = rest.append("t", 1);
    assertThat(rest.load("t").json()).isEqualTo(committed.json());
    assertThat(Json.parse(Files.readString(pathOf(committed.at("/metadata-location")))))
        .isEqualTo(committed.json().get("metadata"));
  }

  @Test
  void lastAddedMayBeAnExistingSchema(Rest rest) {
    String useLast = update("set-current-schema", "schema-id", -1);
    rest.createTable("t");
    rest.update("t", addSchema(WIDER_SCHEMA), useLast).expect(200);
    Reply table = rest.update("t", addSchema(SCHEMA), useLast).expect(200);
    assertThat(table.at("/metadata/current-schema-id")).isEqualTo("0");
    assertThat(table.json().at("/metadata/schemas")).hasSize(2);
    assertThat(table.at("/metadata/last-column-id")).isEqualTo("3");
  }

  @Test
  void referencesToNestedFieldsFollowRenumbering(Rest rest) {
    Reply table =
        rest.post(
                TABLES,
                """
                {'name':'t','schema':{'type':'struct','identifier-field-ids':[71],'fields':[
                  {'id':50,'name':'tags','required':false,
                   'type':{'type':'list','element-id':51,'element':'string','element-required':true}},
                  {'id':60,'name':'extra','required':false,'type':{'type':'map','key-id':61,
                   'key':'string','value-id':62,'value':'int','value-required':false}},
                  {'id':70,'name':'order','required':true,'type':{'type':'struct','fields':[
                    {'id':71,'name':'key','type':'long','required':true}]}}]},
                 'partition-spec':{'spec-id':0,'fields':[{'source-id':71,'name':'b','transform':'bucket[4]'}]},
                 'write-order':{'order-id':1,'fields':[
                   {'source-id':71,'transform':'identity','direction':'asc','null-order':'nulls-first'}]}}\
                """)
            .expect(200);
    String id = table.at("/metadata/schemas/0/fields/2/type/fields/0/id");
    assertThat(id).isNotEqualTo("71");
    assertThat(table.at("/metadata/schemas/0/identifier-field-ids/0")).isEqualTo(id);
    assertThat(table.at("/metadata/partition-specs/0/fields/0/source-id")).isEqualTo(id);
    assertThat(table.at("/metadata/sort-orders/0/fields/0/source-id")).isEqualTo(id);
  }

  @Test
  void propertiesAreSetAndStayRemoved(Rest rest) {
    rest.createTable("t");
    Reply set = rest.update("t", setProperty("a", "1"), setProperty("b", "2"));
    assertThat(set.at("/metadata/properties")).contains("'a':'1'", "'b':'2'");
    rest.update(
            "t",
            update("remove-properties", "removals", "['a','b','write.parquet.compression-codec']"))
        .expect(200);
    rest.append("t", 1);
    assertThat(rest.load("t").at("/metadata/properties")).isEqualTo("{'gc.enabled':'false'}");
  }

  @Test
  void secondStatisticsOfOneSnapshotReplaceTheFirst(Rest rest) {
    rest.createTable("t");
    rest.append("t", 1);
    rest.update("t", setStatistics(1, "first")).expect(200);
    rest.update("t", setStatistics(1, "second")).expect(200);
    assertThat(rest.load("t").json().at("/metadata/statistics").findValuesAsText("statistics-path"))
        .containsExactly("second");
  }

  @Test
  void tableBranchAndStagedSnapshotLeaveReadersAlone(Rest rest) {
    rest.createTable("t");
    rest.append("t", 1);
    rest.update("t", addSnapshot(2, 2), setRef("audit", "branch", 2)).expect(200);
    rest.update("t", addSnapshot(3, 3)).expect(200);
    Reply table = rest.load("t");
    assertThat(table.at("/metadata/refs/audit/snapshot-id")).isEqualTo("2");
    assertThat(table.json().at("/metadata/snapshots")).hasSize(3);
    assertThat(table.at("/metadata/current-snapshot-id")).isEqualTo("1");
    assertThat(table.json().at("/metadata/snapshot-log")).hasSize(1);
  }

  @Test
  void repeatedCommitHasItsFirstOutcomeAlsoAfterRestart(Rest rest) {
    rest.createTable("t");
    Rest keyed = rest.with("Idempotency-Key", UUID.randomUUID().toString());
    String body = append(1);
    JsonNode first = keyed.commit("t", body).expect(200).json();
    assertThat(keyed.commit("t", body).json()).isEqualTo(first);
    rest.server().restart();
    assertThat(keyed.commit("t", body).json()).isEqualTo(first);
    assertThat(rest.load("t").json().at("/metadata/snapshots")).hasSize(1);
  }

  @Test
  void viewNeedsNoProperties(Rest rest) {
    rest.post(VIEWS, view("v").replace(",'properties':{}", "")).expect(200);
    rest.get(VIEWS + "/v").expect(200);
  }

  private static Path pathOf(String location) {
    return Path.of(location.substring("file://".length()));
  }
}
