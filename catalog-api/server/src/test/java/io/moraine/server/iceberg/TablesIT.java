package io.moraine.server.iceberg;

import static io.moraine.server.http.Json.ADD_SORT_ORDER;
import static io.moraine.server.http.Json.ADD_SPEC;
import static io.moraine.server.http.Json.SCHEMA;
import static io.moraine.server.http.Json.addSchema;
import static io.moraine.server.http.Json.addSnapshot;
import static io.moraine.server.http.Json.append;
import static io.moraine.server.http.Json.change;
import static io.moraine.server.http.Json.commit;
import static io.moraine.server.http.Json.register;
import static io.moraine.server.http.Json.rename;
import static io.moraine.server.http.Json.setPartitionStatistics;
import static io.moraine.server.http.Json.setProperty;
import static io.moraine.server.http.Json.setRef;
import static io.moraine.server.http.Json.setStatistics;
import static io.moraine.server.http.Json.table;
import static io.moraine.server.http.Json.transaction;
import static io.moraine.server.http.Json.update;
import static io.moraine.server.http.Rest.TABLES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.moraine.client.api.Commit;
import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Creating, registering, loading and renaming tables, and transactions. */
@ExtendWith(SharedServer.class)
class TablesIT {
  private static final String REGISTER = "namespaces/db/register";

  @Test
  void stagedCreateCommitsOnceWithItsData(Rest rest) {
    Reply staged = rest.createTable("t", "'stage-create':true");
    String body = commitOf(staged);

    Reply table = rest.commit("t", body).expect(200);

    assertThat(table.at("/metadata/table-uuid")).isEqualTo(staged.at("/metadata/table-uuid"));
    assertThat(table.at("/metadata-location")).startsWith(staged.at("/metadata/location"));
    assertThat(table.at("/metadata/properties/gc.enabled")).isEqualTo("false");
    assertThat(rest.tip().message()).isEqualTo("Create table db.t with 10 rows");
    rest.commit("t", body).expect(409, "CommitFailedException");
    rest.post(TABLES, table("t", "'stage-create':true")).expect(409, "AlreadyExistsException");
    assertThat(rest.commit("twin", body).at("/metadata/table-uuid"))
        .isNotEqualTo(table.at("/metadata/table-uuid"));
  }

  @Test
  void uuidRegisteredTwiceGetsNewOne(Rest rest) {
    rest.createTable("t");
    Reply original = rest.append("t", 1);
    Reply copy =
        rest.post(REGISTER, register("copy", original.at("/metadata-location"))).expect(200);
    assertThat(copy.at("/metadata/table-uuid")).isNotEqualTo(original.at("/metadata/table-uuid"));
    assertThat(copy.at("/metadata/snapshots")).isEqualTo(original.at("/metadata/snapshots"));
    rest.append("copy", 2);
    assertThat(rest.load("t").json()).isEqualTo(original.json());
  }

  @Test
  void droppedTableComesBackAsItWas(Rest rest) {
    Reply original = rest.createTable("t");
    rest.delete(TABLES + "/t").expect(204);
    assertThat(rest.post(REGISTER, register("back", original.at("/metadata-location"))).json())
        .isEqualTo(original.json());
  }

  @Test
  void registerOverwritesOnlyTablesAndOnlyWhenAsked(Rest rest) {
    Reply first = rest.createTable("t");
    rest.append("t", 1);
    rest.createTable("other");
    rest.createView("v");
    UnaryOperator<String> overwrite =
        name -> register(name, first.at("/metadata-location")).replace("}", ",'overwrite':true}");

    rest.post(REGISTER, register("t", first.at("/metadata-location")))
        .expect(409, "AlreadyExistsException");
    rest.post(REGISTER, overwrite.apply("v")).expect(409, "AlreadyExistsException");
    assertThat(rest.post(REGISTER, overwrite.apply("t")).json()).isEqualTo(first.json());
    rest.post(REGISTER, overwrite.apply("other")).expect(200);
    assertThat(rest.load("other").at("/metadata/location"))
        .isEqualTo(first.at("/metadata/location"));
  }

  @Test
  void registerCorrectsUnsafePropertiesInItsOwnCopy(Rest rest) throws IOException {
    ObjectNode foreign = (ObjectNode) rest.createTable("t").json().get("metadata");
    foreign
        .put("table-uuid", UUID.randomUUID().toString())
        .putObject("properties")
        .put("gc.enabled", "true")
        .put("write.metadata.delete-after-commit.enabled", "true");
    Path file =
        Files.writeString(
            SharedServer.allowedFolder(rest.server()).resolve("a%20b.metadata.json"),
            foreign.toString());

    Reply table = rest.post(REGISTER, register("foreign", file.toString())).expect(200);

    assertThat(table.at("/metadata/properties")).doesNotContain("true");
    assertThat(table.at("/metadata/table-uuid")).isEqualTo(foreign.get("table-uuid").asText());
    assertThat(file).hasContent(foreign.toString());
  }

  @Test
  void registerRefusesWhatIsNoTable(Rest rest) throws IOException {
    Path allowed = SharedServer.allowedFolder(rest.server());
    Path text = Files.writeString(allowed.resolve("notes.txt"), "secret words");
    Path notGzip = Files.writeString(allowed.resolve("notes.gz.metadata.json"), "secret words");
    Path empty = Files.writeString(allowed.resolve("empty.json"), "");
    for (Object location :
        List.of(
            allowed,
            allowed.resolve("missing"),
            text,
            text.resolve("below"),
            notGzip,
            empty,
            rest.createView("v").at("/metadata-location"))) {
      assertThat(
              rest.post(REGISTER, register("t", location.toString()))
                  .expectIcebergError(400)
                  .text())
          .doesNotContain("secret");
    }
  }

  @Test
  void numberIsTakenAsPropertyButNotAsName(Rest rest) {
    assertThat(rest.createTable("t", "'properties':{'a':1}").at("/metadata/properties/a"))
        .isEqualTo("1");
    rest.post(TABLES, table("u").replace("'u'", "1e3")).expect(400, "BadRequestException");
  }

  @Test
  void renameKeepsTheTable(Rest rest) {
    Reply table = rest.createTable("t");
    rest.post("tables/rename", rename("t", "u")).expect(204);
    rest.load("t").expect(404, "NoSuchTableException");
    assertThat(rest.load("u").json()).isEqualTo(table.json());
  }

  @Test
  void transactionIsOneCommit(Rest rest) {
    rest.createTable("a");
    rest.createTable("b");
    String create = commitOf(rest.createTable("c", "'stage-create':true"));
    Commit before = rest.tip();

    rest.post(
            "transactions/commit",
            transaction(change("a", append(1)), change("b", append(1)), change("c", create)))
        .expect(204);

    assertThat(rest.tip().parents()).containsExactly(before.id());
    assertThat(rest.tip().message()).startsWith("Change 3 tables: db.a, db.b, db.c");
    for (String name : List.of("a", "b", "c")) {
      assertThat(rest.load(name).at("/metadata/current-snapshot-id")).isEqualTo("1");
    }
  }

  @Test
  void refusedTransactionLeavesNoFile(Rest rest) throws IOException {
    Path metadata = Path.of(URI.create(rest.createTable("a").at("/metadata-location"))).getParent();
    rest.createTable("b");
    String escape = commit("", setProperty("write.metadata.path", "/outside"));

    rest.post(
            "transactions/commit",
            transaction(change("a", append(1)), change("missing", append(1))))
        .expect(404, "NoSuchTableException");
    rest.post("transactions/commit", transaction(change("a", append(1)), change("b", escape)))
        .expect(403, "ForbiddenException");

    try (Stream<Path> files = Files.list(metadata)) {
      assertThat(files).hasSize(1);
    }
  }

  @Test
  void refsModeLeavesOutOnlySnapshots(Rest rest) {
    rest.createTable("t");
    LongStream.rangeClosed(1, 3).forEach(id -> rest.append("t", id));
    rest.update(
            "t",
            setRef("v1", "tag", 1),
            setStatistics(2, "old"),
            setStatistics(3, "new"),
            setPartitionStatistics(2))
        .expect(200);

    JsonNode part = rest.load("t?snapshots=refs").expect(200).json();
    JsonNode whole = rest.load("t").json();

    assertThat(
            ((ObjectNode) part.get("metadata")).remove("snapshots").findValuesAsText("snapshot-id"))
        .containsExactly("1", "3");
    assertThat(((ObjectNode) whole.get("metadata")).remove("snapshots")).hasSize(3);
    assertThat(part).isEqualTo(whole);
    rest.load("t?snapshots=some").expect(400, "BadRequestException");
  }

  @Test
  void entityTagOfCreateAndCommitSavesTheNextLoad(Rest rest) {
    String created = rest.createTable("t").header("ETag");
    assertThat(rest.with("If-None-Match", created).load("t").expect(304).header("ETag"))
        .isEqualTo(created);
    String committed = rest.append("t", 1).header("ETag");
    rest.with("If-None-Match", created + ", W/" + committed).load("t").expect(304);
    rest.delete(TABLES + "/t").expect(204);
    rest.with("If-None-Match", committed).load("t").expect(404);
  }

  @Test
  void metricsReportsAreCounted(Rest rest) {
    rest.createTable("t");
    String scan =
        """
        {'report-type':'scan-report','table-name':'t','snapshot-id':1,'filter':true,'schema-id':0,
         'projected-field-ids':[1],'projected-field-names':['id'],
         'metrics':{'result-data-files':{'unit':'count','value':3}}}\
        """;
    String commit =
        """
        {'report-type':'commit-report','table-name':'t','snapshot-id':1,'sequence-number':1,
         'operation':'append','metrics':{'added-records':{'unit':'count','value':5}}}\
        """;
    Commit before = rest.tip();

    rest.post(TABLES + "/t/metrics", scan).expect(204);
    rest.post(TABLES + "/staged/metrics", commit).expect(204);

    rest.get("/q/metrics")
        .saying("moraine_engine_scanned_files_total")
        .saying("moraine_engine_added_rows_total");
    rest.post(TABLES + "/missing/metrics", scan).expect(404, "NoSuchTableException");
    rest.post("namespaces/missing/tables/t/metrics", commit)
        .expect(404, "NoSuchNamespaceException");
    assertThat(rest.tip()).isEqualTo(before);
  }

  static String commitOf(Reply staged) {
    return commit(
        "{'type':'assert-create'}",
        update("assign-uuid", "uuid", "'" + staged.at("/metadata/table-uuid") + "'"),
        update("upgrade-format-version", "format-version", 2),
        addSchema(SCHEMA),
        update("set-current-schema", "schema-id", -1),
        ADD_SPEC,
        update("set-default-spec", "spec-id", -1),
        ADD_SORT_ORDER,
        update("set-default-sort-order", "sort-order-id", -1),
        update("set-location", "location", "'" + staged.at("/metadata/location") + "'"),
        addSnapshot(1, 1),
        setRef("main", "branch", 1));
  }
}
