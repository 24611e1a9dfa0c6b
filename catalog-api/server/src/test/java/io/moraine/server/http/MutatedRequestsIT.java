package io.moraine.server.http;

import static io.moraine.server.http.Json.ADD_SORT_ORDER;
import static io.moraine.server.http.Json.ADD_SPEC;
import static io.moraine.server.http.Json.WIDER_SCHEMA;
import static io.moraine.server.http.Json.addSchema;
import static io.moraine.server.http.Json.append;
import static io.moraine.server.http.Json.change;
import static io.moraine.server.http.Json.commit;
import static io.moraine.server.http.Json.register;
import static io.moraine.server.http.Json.rename;
import static io.moraine.server.http.Json.setPartitionStatistics;
import static io.moraine.server.http.Json.setProperty;
import static io.moraine.server.http.Json.setRef;
import static io.moraine.server.http.Json.setStatistics;
import static io.moraine.server.http.Json.transaction;
import static io.moraine.server.http.Json.update;
import static io.moraine.server.http.Json.view;
import static io.moraine.server.http.Json.viewVersion;
import static io.moraine.server.http.Rest.TABLES;
import static io.moraine.server.http.Rest.VIEWS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.client.MoraineClient;
import io.moraine.client.MoraineException;
import io.moraine.client.api.EntryDiff;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.ResetRequest;
import io.moraine.testkit.Receiver;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * No request is answered with a 5xx or in the wrong shape, a refused one moves no ref, and an
 * accepted one leaves all readable. {@code -Dmoraine.seed=N -Dmoraine.retypings=17} searches
 * further.
 */
@ExtendWith(SharedServer.class)
class MutatedRequestsIT {
  private static final long SEED = Long.getLong("moraine.seed", 1);
  private static final int RETYPINGS = Integer.getInteger("moraine.retypings", 5);

  // Thousands of requests would take too long through rest-assured.
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final Random random = new Random(SEED);
  private final List<String> problems = new ArrayList<>();
  private Rest rest;
  private MoraineClient client;
  private String start;
  private int refusals;

  @BeforeEach
  void fill(Rest branch) {
    rest = branch;
    client = rest.server().client();
    rest.createTable("t", "'properties':{'a':'1'}");
    rest.append("t", 1);
    rest.createView("v");
    start = rest.tip().id();
  }

  @AfterEach
  void check() {
    assertThat(problems).as("With seed %d", SEED).isEmpty();
    assertThat(refusals).isPositive();
  }

  @Test
  void namespacesAndNames() {
    mutate("namespaces", "{'namespace':['db','n'],'properties':{'a':'1'}}");
    mutate("namespaces/db/properties", "{'updates':{'a':'1'},'removals':['b']}");
    mutate("tables/rename", rename("t", "u"));
    mutate("views/rename", rename("v", "w"));
    mutate(
        "namespaces/db/register",
        register("u", rest.load("t").at("/metadata-location")).replace("}", ",'overwrite':true}"));
    mutate(
        "namespaces/db/register-view",
        register("w", rest.get(VIEWS + "/v").at("/metadata-location")));
  }

  @Test
  void auditsAndPolicies() {

    mutate(
        "/api/v1/audits", "{'source':'%s','target':'main','isolation':'table'}".formatted(start));
    mutate(
        "/api/v1/policies",
        "{'text':'branches: {no-such-branch: {checks: [{name: a, external:"
            + " true}]}}','message':'m','expectedVersion':0,'dryRun':true}");
  }

  @Test
  void creates() {
    mutate(
        TABLES,
        """
        {'name':'u','location':'%s','stage-create':false,'properties':{'format-version':'3'},
         'schema':{'type':'struct','schema-id':0,'identifier-field-ids':[1],'fields':[
          {'id':1,'name':'id','type':'long','required':true,'doc':'d','write-default':1},
          {'id':2,'name':'m','required':false,'type':{'type':'map','key-id':3,'key':'string',
           'value-id':4,'value-required':true,
           'value':{'type':'list','element-id':5,'element':'int','element-required':true}}}]},
         'partition-spec':{'spec-id':0,'fields':[
           {'source-id':1,'field-id':1000,'name':'b','transform':'bucket[4]'}]},
         'write-order':{'order-id':1,'fields':[
           {'source-id':1,'transform':'identity','direction':'asc','null-order':'nulls-first'}]}}\
        """
            .formatted(SharedServer.allowedFolder(rest.server()).resolve("mutants")));
    mutate(VIEWS, view("w"));
    mutate(
        TABLES + "/u",
        commit(
            "{'type':'assert-create'}",
            update("assign-uuid", "uuid", "'" + UUID.randomUUID() + "'"),
            update("upgrade-format-version", "format-version", 1),
            addSchema("{'type':'struct','fields':[]}"),
            update("set-current-schema", "schema-id", -1),
            update("add-spec", "spec", "{'spec-id':0,'fields':[]}"),
            update("set-default-spec", "spec-id", -1),
            update("add-sort-order", "sort-order", "{'order-id':0,'fields':[]}"),
            update("set-default-sort-order", "sort-order-id", -1)));
  }

  @Test
  void commits() {
    mutate("transactions/commit", transaction(change("t", append(2))));
    for (String update :
        List.of(
            addSchema(WIDER_SCHEMA) + "," + update("set-current-schema", "schema-id", -1),
            ADD_SPEC + "," + update("set-default-spec", "spec-id", -1),
            ADD_SORT_ORDER + "," + update("set-default-sort-order", "sort-order-id", -1),
            setRef("b", "branch", 1).replace("}", ",'min-snapshots-to-keep':1,'max-ref-age-ms':1}"),
            setStatistics(1, "s"),
            setPartitionStatistics(1),
            setProperty("write.metadata.compression-codec", "gzip"),
            update("remove-properties", "removals", "['a']"),
            update("remove-snapshots", "snapshot-ids", "[1]"),
            update("remove-snapshot-ref", "ref-name", "'main'"),
            update("remove-statistics", "snapshot-id", 1),
            update("remove-schemas", "schema-ids", "[5]"),
            update("remove-partition-specs", "spec-ids", "[5]"),
            update(
                "add-encryption-key",
                "encryption-key",
                "{'key-id':'k','encrypted-key-metadata':'aWNl'}"))) {
      mutate(TABLES + "/t", "{'updates':[%s]}".formatted(update));
    }
    mutate(
        VIEWS + "/v",
        commit(
            "",
            update("add-view-version", "view-version", viewVersion("select 2", 0)),
            update("set-current-view-version", "view-version-id", -1)));
  }

  @Test
  void reports() {
    mutate(
        TABLES + "/t/metrics",
        """
        {'report-type':'scan-report','table-name':'t','snapshot-id':1,'schema-id':0,
         'filter':{'type':'eq','term':'id','value':1},
         'projected-field-ids':[1],'projected-field-names':['id'],'metadata':{'a':'b'},
         'metrics':{'result-data-files':{'unit':'count','value':3}}}\
        """);
  }

  @Test
  void versionControl() {
    Rest source = rest.fork("source");
    source.append("t", 2);
    String branch = rest.revision();
    mutate("/api/v1/refs", "{'name':'%s-tag','type':'tag','from':'%s'}".formatted(branch, start));
    mutate(
        "/api/v1/resets",
        "{'branch':'%s','to':'%s~1','expected':'%s'}".formatted(branch, branch, start));
    mutate(
        "/api/v1/merges",
        """
        {'source':'%s','target':'%s','dryRun':false,'expectedTarget':'%s','expectedSource':'%s',
         'resolutions':{'db.t':'theirs'},'message':'m','isolation':'table',
         'replaces':[{'table':'db.t','filter':'id > 1'}],'requireUnchanged':['db.v']}\
        """
            .formatted(source.revision(), branch, start, source.tip().id()));
  }

  @Test
  void revertsPicksRebasesAndRestores() {
    Rest source = rest.fork("source");
    source.createTable("theirs");
    rest.createTable("ours");
    start = rest.tip().id();
    String shared =
        "'target':'%s','dryRun':false,'expectedTarget':'%s'".formatted(rest.revision(), start);
    String pick = shared + ",'isolation':'table','resolutions':{'db.t':'ours'},'message':'m'";
    mutate("/api/v1/reverts", "{%s,'commit':'%s'}".formatted(pick, start));
    mutate("/api/v1/cherry-picks", "{%s,'commit':'%s'}".formatted(pick, source.revision()));
    mutate(
        "/api/v1/rebases",
        "{%s,'onto':'%s','isolation':'table'}".formatted(shared, source.revision()));
    for (String what : List.of("'tables':['db.theirs','db.v']", "'all':true")) {
      mutate(
          "/api/v1/restores",
          "{%s,'from':'%s',%s,'message':'m'}".formatted(shared, source.revision(), what));
    }
  }

  /** Not a collection: a mutant could lose its dryRun, and other tests share this server. */
  @Test
  void jobsAndLifetimes() {
    rest.createTable("empty");
    start = rest.tip().id();
    String table = "'table':'db.empty','branch':'%s','dryRun':true".formatted(rest.revision());
    mutate("/api/v1/jobs/expire", "{%s,'olderThan':'1d','keep':1}".formatted(table));
    mutate(
        "/api/v1/jobs/compact",
        "{%s,'strategy':'sort','sortBy':['id'],'where':'id > 1','targetFileSize':'1MiB','all':true}"
            .formatted(table));
    mutate("/api/v1/job-cancellations", "{'id':'1'}");
    mutate(
        "/api/v1/lifetimes",
        "{'branch':'%s','lifetime':{'expiresAt':'2999-01-01','expiresWhenIdle':'9d'}}"
            .formatted(rest.revision()));
  }

  /** No value that a mutant puts in is a URL, so only this test's receiver can be called. */
  @Test
  void webhooks() {
    try (Receiver receiver = Receiver.start()) {
      mutate(
          "/api/v1/webhooks",
          "{'name':'mutant','url':'%s','branch':'none/*','events':['merge']}"
              .formatted(receiver.url("/")));
    }
  }

  @Test
  void queriesAndPageTokens() {
    rest.createTable("u");
    start = rest.tip().id();
    List<String> odd =
        List.of(
            "",
            "-1",
            "99999999999",
            "%00",
            "%60",
            "a..b",
            "~",
            "%40",
            "main%40%2B999999999-01-01",
            "main~99999999999",
            "x".repeat(20_000));
    for (String query :
        List.of(
            "/api/v1/refs?type=branch&prefix=&limit=1",
            "/api/v1/reflog?limit=1&ref=" + rest.revision(),
            "/api/v1/log?limit=1&rev=" + start,
            "/api/v1/log?table=db.t&limit=1&rev=" + start,
            "/api/v1/entries?namespace=db&limit=1&rev=" + start,
            "/api/v1/diff?from=main&limit=1&to=" + start,
            "/api/v1/diff?from=main&table=db.t&to=" + start,
            "/api/v1/comparison?from=main&to=" + start,
            "/api/v1/description?table=db.t&rev=" + start,
            "/api/v1/ref?name=main",
            "/api/v1/check-runs?limit=1&commit=" + start,
            "/api/v1/check-runs?branch=main",
            "/api/v1/webhooks?limit=1",
            "/api/v1/jobs?limit=1&kind=expire&state=succeeded",
            "/api/v1/schedules?limit=1",
            TABLES + "?pageSize=1&pageToken=")) {
      Matcher parameters = Pattern.compile("\\w+=([^&]*)").matcher(query);
      while (parameters.find()) {
        String end = query.substring(parameters.end());
        get(query.substring(0, parameters.start()) + end);
        for (String value : odd) {
          get(query.substring(0, parameters.start(1)) + value + end);
        }
      }
      JsonNode page = rest.get(query).expect(200).json();
      byte[] token =
          Base64.getUrlDecoder()
              .decode(page.path("nextPageToken").asText() + page.path("next-page-token").asText());
      for (int i = 0; i < token.length; i++) {
        byte[] damaged = Arrays.copyOf(token, random.nextInt(4) == 0 ? i + 1 : token.length);
        damaged[i] = (byte) (i == 0 ? 0 : random.nextInt());
        get(
            query.replace("&pageToken=", "")
                + "&pageToken="
                + Base64.getUrlEncoder().withoutPadding().encodeToString(damaged));
      }
    }
  }

  private void mutate(String path, String valid) {
    List<Mutants.Mutant> mutants = new ArrayList<>(Mutants.of(valid, random, RETYPINGS));
    assertThat(rest.post(path, valid).status()).as(valid).isLessThan(300);
    undo(path);
    for (Mutants.Mutant mutant : mutants) {
      String what = path + " " + mutant.what();
      Object before = refs(path);
      int status =
          send(what, request(path).POST(HttpRequest.BodyPublishers.ofString(mutant.body())));
      if (status < 300) {
        readAll(what);
        undo(path);
      } else if (!refs(path).equals(before)) {
        problems.add(what + " was refused, and moved a ref");
      }
    }
  }

  /** The Iceberg catalog can move only the branch in its prefix. */
  private Object refs(String path) {
    return path.startsWith("/api")
        ? MoraineClient.all(client::refs).toList()
        : client.ref(rest.revision());
  }

  private void readAll(String what) {
    try {
      for (EntryDiff changed : client.diff(start, rest.revision(), PageRequest.first(10)).items()) {
        if (!changed.kind().equals("namespace") && !changed.change().equals("dropped")) {
          client.describe(rest.revision(), changed.name());
        }
      }
    } catch (MoraineException e) {
      problems.add(what + " was accepted, and then: " + e.getMessage());
    }
  }

  private void undo(String path) {
    if (path.equals("/api/v1/refs")) {
      rest.delete("/api/v1/refs?name=" + rest.revision() + "-tag");
    } else if (path.equals("/api/v1/webhooks")) {
      MoraineClient.all(client.webhooks()::list)
          .toList()
          .forEach(hook -> client.webhooks().remove(hook.name()));
    } else if (path.startsWith("/api/v1/jobs/")) {
      client.jobs().await(client.jobs().list(PageRequest.first(1)).items().get(0).id());
    } else if (!client.ref(rest.revision()).commit().equals(start)) {
      client.reset(ResetRequest.of(rest.revision(), start));
    }
  }

  private void get(String query) {
    send(query.substring(0, Math.min(query.length(), 300)), request(query));
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(
        URI.create(
            rest.server().url()
                + (path.startsWith("/") ? path : "/iceberg/v1/" + rest.prefix() + "/" + path)));
  }

  private int send(String what, HttpRequest.Builder request) {
    HttpResponse<String> reply =
        http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    if (reply.statusCode() >= 300) {
      refusals++;
      JsonNode body = Json.parse(reply.body());
      boolean hasShape =
          reply.uri().getPath().startsWith("/api")
              ? body.path("code").isTextual() && body.path("message").isTextual()
              : body.at("/error/code").asInt() == reply.statusCode()
                  && body.at("/error/type").isTextual()
                  && body.at("/error/message").isTextual();
      if (reply.statusCode() >= 500 || !hasShape) {
        problems.add("%s: %d %s".formatted(what, reply.statusCode(), reply.body()));
      }
    }
    return reply.statusCode();
  }
}
