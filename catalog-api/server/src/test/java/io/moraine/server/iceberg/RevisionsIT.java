package io.moraine.server.iceberg;

import static io.moraine.server.http.Json.append;
import static io.moraine.server.http.Json.change;
import static io.moraine.server.http.Json.rename;
import static io.moraine.server.http.Json.table;
import static io.moraine.server.http.Json.transaction;
import static io.moraine.server.http.Json.view;
import static io.moraine.server.http.Rest.TABLES;
import static io.moraine.server.http.Rest.VIEWS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.Commit;
import io.moraine.client.api.RefType;
import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import io.moraine.testkit.MoraineServer;
import java.net.URLEncoder;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How a client picks a revision, and what it can do there. */
@ExtendWith(SharedServer.class)
class RevisionsIT {
  private static final String CONFIG = "/iceberg/v1/config";

  @Test
  void defaultBranchIsOnlyDefault(Rest rest) {
    Reply config = rest.get(CONFIG).expect(200);
    assertThat(config.at("/defaults")).isEqualTo("{'prefix':'main'}");
    assertThat(config.at("/overrides")).isEqualTo("{}");
    assertThat(config.at("/idempotency-key-lifetime")).isEqualTo("PT1H");
    assertThat(rest.get(CONFIG + "?warehouse=main").at("/overrides/prefix")).isEqualTo("main");
  }

  @Test
  void endpointsAreExactlyWhatIsServed(Rest rest) {
    String table = "/v1/{prefix}/namespaces/{namespace}/tables/{table}";
    List<String> listed = new ArrayList<>();
    rest.get(CONFIG).json().get("endpoints").forEach(endpoint -> listed.add(endpoint.asText()));
    Set<String> paths =
        new TreeSet<>(
            Set.of(
                table + "/plan",
                table + "/tasks",
                table + "/credentials",
                table + "/sign",
                table + "/unregister",
                "/v1/oauth/tokens"));
    listed.forEach(endpoint -> paths.add(endpoint.substring(endpoint.indexOf('/'))));

    List<String> served = new ArrayList<>();
    for (String path : paths) {
      String url =
          "/iceberg" + path.replace("{prefix}", rest.prefix()).replaceAll("\\{[\\w-]+}", "missing");
      for (String method : List.of("GET", "POST", "DELETE")) {
        Reply reply = rest.send(method, url, null);
        if (reply.status() != 405 && !reply.text().contains("There is no route")) {
          served.add(method + " " + path);
        }
      }
    }

    // Each HEAD has a test of its own, since its 404 does not say what is missing.
    assertThat(listed).filteredOn(endpoint -> endpoint.startsWith("HEAD")).hasSize(3);
    assertThat(listed)
        .filteredOn(endpoint -> !endpoint.startsWith("HEAD"))
        .hasSize(27)
        .containsExactlyInAnyOrderElementsOf(served);
  }

  @Test
  void branchHidesItsWrites(Rest rest) {
    rest.createTable("t");
    Rest etl = rest.fork("etl");
    etl.append("t", 1);
    etl.createTable("u");
    assertThat(rest.load("t").at("/metadata/snapshots")).isEqualTo("[]");
    rest.load("u").expect(404);
  }

  @Test
  void anythingButBranchIsPinnedAndReadOnly(Rest rest) {
    rest.createTable("t");
    rest.createView("v");
    String location = rest.append("t", 1).at("/metadata-location");
    Commit commit = rest.tip();
    String branch = rest.revision();
    rest.server().client().createTag(branch + "-tag", branch);
    List<Rest> readers =
        new ArrayList<>(
            List.of(
                rest.at(branch + "@" + commit.time()),
                rest.at(branch + "@" + commit.time().atOffset(ZoneOffset.ofHours(2)))));
    rest.append("t", 2);
    Stream.of(
            branch + "-tag", commit.id(), commit.id().substring(0, 10), branch + "~1", branch + "~")
        .map(rest::at)
        .forEach(readers::add);
    rest.append("t", 3);

    for (Rest reader : readers) {
      assertThat(reader.load("t").at("/metadata-location"))
          .as(reader.revision())
          .isEqualTo(location);
    }
    for (Rest reader : List.of(rest.at(branch + "-tag"), rest.at(commit.id()))) {
      Stream.of(
              reader.commit("t", append(2)),
              reader.post(TABLES, table("u")),
              reader.post(TABLES, table("u", "'stage-create':true")),
              reader.delete(TABLES + "/t"),
              reader.post("tables/rename", rename("t", "u")),
              reader.post("namespaces", "{'namespace':['n']}"),
              reader.post("transactions/commit", transaction(change("t", append(2)))),
              reader.delete(VIEWS + "/v"))
          .forEach(reply -> reply.expect(400, "BadRequestException").saying("read-only"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mian",
        "",
        "main~9999",
        "main~x",
        "main@1999-01-01",
        "main@soon",
        "ffffffffffff",
        "s3://lake",
        "a b"
      })
  void unknownRevisionIsNotFound(String revision, MoraineServer server) {
    Rest.on(server, "main")
        .get(CONFIG + "?warehouse=" + URLEncoder.encode(revision, UTF_8))
        .expect(404, "NoSuchWarehouseException");
  }

  @Test
  void prefixOfDeletedBranchIsNotFound(Rest rest) {
    String token = firstPageToken(rest);
    rest.server().client().deleteRef(RefType.BRANCH, rest.revision());
    rest.get("namespaces").expect(404, "NoSuchWarehouseException").saying("deleted it");
    rest.get("namespaces?pageToken=" + token).expect(404, "NoSuchWarehouseException");
    rest.post(TABLES, table("t")).expect(404, "NoSuchWarehouseException");
    rest.get("/iceberg/v1/mian/namespaces").expect(404).saying("Did you mean 'main'?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "config",
        "oauth",
        "namespaces",
        "a/b/c",
        "50%",
        "a%2Fb",
        "a#b&c=d;e",
        "été/雪🧊",
        "{x}|'y'",
        "cafe"
      })
  void oddBranchNameGivesPlainPrefix(String name, MoraineServer server) {
    Rest rest = Rest.onNewBranch(server, name);
    assertThat(rest.prefix()).matches("[A-Za-z0-9._~-]+");
    rest.createTable("t");
    assertThat(rest.tip().message()).isEqualTo("Create table db.t");
    Rest.on(server, "main").load(URLEncoder.encode("t@" + name, UTF_8)).expect(200);
  }

  @Test
  void nameWithRevisionReadsThere(Rest rest) {
    rest.createTable("orders");
    rest.createView("v");
    Rest etl = rest.fork("etl");
    Reply first = etl.append("orders", 1);
    etl.append("orders", 2);
    String atEtl = URLEncoder.encode("@" + etl.revision(), UTF_8);

    assertThat(rest.load("orders" + atEtl).at("/metadata/current-snapshot-id")).isEqualTo("2");
    assertThat(rest.load("orders" + atEtl + "~1").json()).isEqualTo(first.json());
    rest.load("orders" + atEtl + "@2999-01-01").expect(200);
    rest.head(TABLES + "/orders" + atEtl).expect(204);
    rest.get(VIEWS + "/v" + atEtl).expect(200);
    for (String missing :
        List.of("orders@main", "orders@nowhere", "orders@", "@main", "orders@main@soon")) {
      rest.load(missing).expect(404, "NoSuchTableException");
    }
    rest.get("namespaces/db%1Forders" + atEtl + "/tables/snapshots")
        .expect(404, "NoSuchTableException");
  }

  @Test
  void nameWithRevisionCannotBeWritten(Rest rest) {
    rest.createTable("t");
    Commit before = rest.tip();
    String name = "t@" + before.id();
    Stream.of(
            rest.commit(name, append(1)),
            rest.delete(TABLES + "/" + name),
            rest.post(TABLES, table(name)),
            rest.post(VIEWS, view(name)),
            rest.post("tables/rename", rename("t", name)),
            rest.post("tables/rename", rename(name, "u")))
        .forEach(reply -> reply.expect(400, "BadRequestException"));
    assertThat(rest.tip()).isEqualTo(before);
  }

  private static String firstPageToken(Rest rest) {
    rest.createNamespace("second");
    return rest.get("namespaces?pageToken=&pageSize=1").at("/next-page-token");
  }
}
