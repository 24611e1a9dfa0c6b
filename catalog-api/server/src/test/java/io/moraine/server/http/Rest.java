package io.moraine.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.moraine.client.api.Commit;
import io.moraine.testkit.MoraineServer;
import io.restassured.RestAssured;
import io.restassured.specification.RequestSpecification;
import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;

/**
 * Requests through rest-assured, sent as written. A path that starts with a slash is the server's;
 * any other is relative to the Iceberg prefix of one revision.
 */
public record Rest(
    MoraineServer server, String revision, String prefix, Map<String, String> headers) {
  public static final String TABLES = "namespaces/db/tables";
  public static final String VIEWS = "namespaces/db/views";

  public static Rest on(MoraineServer server, String revision) {
    Reply config =
        new Rest(server, revision, "", Map.of())
            .get("/iceberg/v1/config?warehouse=" + URLEncoder.encode(revision, UTF_8));
    return new Rest(server, revision, config.expect(200).at("/overrides/prefix"), Map.of());
  }

  /** On a new branch off {@code main}, with the namespace {@code db}. */
  public static Rest onNewBranch(MoraineServer server, String name) {
    server.client().createBranch(name, "main");
    Rest rest = on(server, name);
    rest.createNamespace("db");
    return rest;
  }

  /** On a new branch off this one. */
  public Rest fork(String suffix) {
    return at(server.client().createBranch(revision + "-" + suffix, revision).name());
  }

  public Rest at(String other) {
    return on(server, other);
  }

  public Rest with(String header, String value) {
    Map<String, String> all = new HashMap<>(headers);
    all.put(header, value);
    return new Rest(server, revision, prefix, all);
  }

  /** The commit that the revision names now. */
  public Commit tip() {
    return server.client().commit(revision);
  }

  public Reply get(String path) {
    return send("GET", path, null);
  }

  public Reply head(String path) {
    return send("HEAD", path, null);
  }

  public Reply delete(String path) {
    return send("DELETE", path, null);
  }

  public Reply post(String path, String singleQuotedJson) {
    return send("POST", path, singleQuotedJson.replace('\'', '"').getBytes(UTF_8));
  }

  public Reply send(String method, String path, byte[] body) {
    RequestSpecification request = RestAssured.given().urlEncodingEnabled(false).headers(headers);
    if (body != null) {
      request.contentType("application/json").body(body);
    }
    String absolute = path.startsWith("/") ? path : "/iceberg/v1/" + prefix + "/" + path;
    return new Reply(request.request(method, server.url() + absolute));
  }

  public void createNamespace(String... levels) {
    post("namespaces", "{'namespace':['%s']}".formatted(String.join("','", levels))).expect(200);
  }

  @CanIgnoreReturnValue
  public Reply createTable(String name, String... fields) {
    return post(TABLES, Json.table(name, fields)).expect(200);
  }

  @CanIgnoreReturnValue
  public Reply createView(String name) {
    return post(VIEWS, Json.view(name)).expect(200);
  }

  public Reply load(String table) {
    return get(TABLES + "/" + table);
  }

  public Reply commit(String table, String body) {
    return post(TABLES + "/" + table, body);
  }

  /** Commits updates without requirements. */
  public Reply update(String table, String... updates) {
    return commit(table, Json.commit("", updates));
  }

  /** Commits {@link Json#append}. */
  @CanIgnoreReturnValue
  public Reply append(String table, long snapshot) {
    return commit(table, Json.append(snapshot)).expect(200);
  }
}
