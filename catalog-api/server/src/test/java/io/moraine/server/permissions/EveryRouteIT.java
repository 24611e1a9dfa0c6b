package io.moraine.server.permissions;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.MoraineClient;
import io.moraine.server.http.Json;
import io.moraine.server.http.Reply;
import io.moraine.testkit.Secured;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sends every route a request that is after the namespace hr or the whole catalog, from nobody,
 * from a principal without grants, and from Ann, who reads, writes and merges db on every ref. A
 * route that has no request here fails the build.
 */
class EveryRouteIT {
  /** Who gets an answer. */
  private enum Audience {
    /** No token is needed. */
    OPEN,
    /** Any principal. */
    SIGNED_IN,
    /** Ann, with less in it than the administrator gets. */
    FILTERED,
    /** Ann, as it says nothing of tables. */
    GRANTED,
    /** Neither of them. */
    DENIED
  }

  private static final String REQUESTS =
      """
      OPEN GET /q/health
      OPEN GET /q/health/live
      OPEN GET /q/health/ready
      OPEN GET /api/v1/sign-in
      OPEN GET /
      SIGNED_IN GET /q/openapi
      SIGNED_IN GET /q/metrics
      SIGNED_IN GET /api/v1/info
      SIGNED_IN GET /api/v1/identity
      SIGNED_IN GET /api/v1/tokens
      SIGNED_IN GET /api/v1/grants
      SIGNED_IN GET /iceberg/v1/config

      GRANTED GET /iceberg/v1/config?warehouse=etl
      GRANTED GET ICE/namespaces
      DENIED POST ICE/namespaces {'namespace':['hr','new']}
      DENIED GET ICE/namespaces?parent=hr
      DENIED GET HR
      DENIED HEAD HR
      DENIED DELETE HR
      DENIED POST HR/properties {'updates':{'a':'b'}}
      DENIED GET HR/tables
      DENIED POST HR/tables NEW_TABLE
      DENIED POST HR/tables STAGED_TABLE
      DENIED POST ICE/namespaces/db/register {'name':'copy','metadata-location':'METADATA'}
      DENIED GET PAY
      DENIED GET PAY@etl
      DENIED GET /iceberg/v1/PREVIEW/namespaces/hr/tables/secret_pay
      DENIED HEAD PAY
      DENIED POST PAY {'requirements':[],'updates':[]}
      DENIED DELETE PAY
      DENIED POST PAY/metrics {'report-type':'scan-report','table-name':'t','snapshot-id':1,'schema-id':0,'filter':true,'projected-field-ids':[],'projected-field-names':[],'metrics':{}}
      DENIED POST PAY/metrics {'report-type':'commit-report','table-name':'t','snapshot-id':1,'sequence-number':1,'operation':'append','metrics':{}}
      DENIED GET PAY/credentials
      DENIED POST PAY/sign {'region':'us-east-1','method':'GET','uri':'http://127.0.0.1/lake/file','headers':{}}
      DENIED POST PAY/plan {}
      DENIED GET PAY/plan/1
      DENIED DELETE PAY/plan/1
      DENIED POST PAY/tasks {'plan-task':'1'}
      DENIED POST ICE/tables/rename {'source':{'namespace':['hr'],'name':'secret_pay'},'destination':{'namespace':['db'],'name':'copy'}}
      DENIED POST ICE/transactions/commit {'table-changes':[{'identifier':{'namespace':['hr'],'name':'secret_pay'},'requirements':[],'updates':[]}]}
      DENIED GET HR/views
      DENIED POST HR/views NEW_VIEW
      DENIED POST ICE/namespaces/db/register-view {'name':'copy','metadata-location':'METADATA'}
      DENIED GET HR/views/secret_view
      DENIED HEAD HR/views/secret_view
      DENIED POST HR/views/secret_view {'requirements':[],'updates':[]}
      DENIED DELETE HR/views/secret_view
      DENIED POST ICE/views/rename {'source':{'namespace':['hr'],'name':'secret_view'},'destination':{'namespace':['db'],'name':'copy'}}

      SIGNED_IN GET /api/v2/config
      FILTERED GET /api/v2/trees?fetch=ALL
      FILTERED GET TREE/etl?fetch=ALL
      FILTERED GET TREE/etl/entries?content=true
      FILTERED GET TREE/@ETL_HEAD/entries
      FILTERED GET TREE/etl/history?fetch=ALL
      FILTERED GET TREE/main/diff/etl@ETL_HEAD
      DENIED GET TREE/etl/contents/hr.secret_pay
      DENIED GET TREE/@PREVIEW/contents?key=hr
      DENIED POST TREE/etl@ETL_HEAD/contents {'requestedKeys':[{'elements':['hr','secret_pay']}]}
      DENIED POST TREE/etl@ETL_HEAD/history/commit {'operations':[{'type':'DELETE','key':{'elements':['hr','secret_pay']}}]}
      DENIED POST TREE/etl@ETL_HEAD/history/commit {'operations':[{'type':'UNCHANGED','key':{'elements':['hr','secret_pay']}}]}
      DENIED POST TREE/main@MAIN_HEAD/history/merge {'fromRefName':'etl','fromHash':'ETL_HEAD'}
      DENIED POST TREE/main@MAIN_HEAD/history/merge {'fromRefName':'etl','fromHash':'ETL_HEAD','defaultKeyMergeMode':'DROP'}
      DENIED PUT TREE/etl@ETL_HEAD {'name':'main','hash':'MAIN_HEAD'}
      DENIED DELETE TREE/etl@ETL_HEAD
      GRANTED POST /api/v2/trees?name=own&type=BRANCH {'name':'main','hash':'MAIN_HEAD'}
      DENIED POST TREE/own@MAIN_HEAD/history/transplant {'fromRefName':'etl','hashesToTransplant':['ETL_HEAD']}
      DENIED POST TREE/own@MAIN_HEAD/history/transplant {'fromRefName':'etl','hashesToTransplant':['ETL_HEAD','ETL_HEAD~1']}
      GRANTED DELETE TREE/own@MAIN_HEAD

      FILTERED GET /api/v1/entries
      FILTERED GET /api/v1/entries?search=pay
      DENIED GET /api/v1/entries?namespace=hr&depth=1
      DENIED GET /api/v1/description?table=hr.secret_pay
      DENIED GET /api/v1/rows?table=hr.secret_pay
      DENIED GET /api/v1/row-diff?table=hr.secret_pay&from=main&to=etl
      FILTERED GET /api/v1/commit?rev=etl
      FILTERED GET /api/v1/log?rev=etl
      DENIED GET /api/v1/log?table=hr.secret_pay
      FILTERED GET /api/v1/log?rev=etl&exclude=main&author=admin
      DENIED GET /api/v1/table-versions?table=hr.secret_pay
      GRANTED GET /api/v1/table-versions?table=db.orders
      GRANTED GET /api/v1/comparison?from=main&to=etl
      FILTERED GET /api/v1/diff?from=main&to=etl
      DENIED GET /api/v1/diff?from=main&to=etl&table=hr.secret_pay
      DENIED POST /api/v1/imports {'target':'etl','source':'other','entries':[]}
      DENIED POST /api/v1/import-checks {'entries':[]}
      DENIED POST /api/v1/clones {'table':'hr.secret_pay','name':'db.copy','target':'etl'}
      DENIED POST /api/v1/namespace-renames {'namespace':'hr','name':'db.hr','target':'etl'}

      GRANTED GET /api/v1/refs
      GRANTED GET /api/v1/ref?name=etl
      GRANTED POST /api/v1/refs {'name':'dev/ann','type':'branch'}
      GRANTED DELETE /api/v1/refs?name=dev/ann
      GRANTED GET /api/v1/deleted-refs
      GRANTED POST /api/v1/ref-restores {'name':'dev/ann'}
      DENIED DELETE /api/v1/refs?name=etl
      DENIED POST /api/v1/lifetimes {'branch':'etl','lifetime':{'expiresIn':'1s'}}
      DENIED DELETE /api/v1/lifetimes?branch=etl
      DENIED POST /api/v1/resets {'branch':'etl','to':'main'}
      FILTERED GET /api/v1/reflog?ref=etl

      FILTERED POST /api/v1/merges {'source':'etl','target':'dev/ann','dryRun':true}
      DENIED POST /api/v1/merges {'source':'etl','target':'main'}
      DENIED POST /api/v1/merges {'source':'etl','target':'main','dryRun':true}
      DENIED POST /api/v1/reverts {'commit':'etl','target':'etl'}
      DENIED POST /api/v1/cherry-picks {'commit':'etl','target':'dev/ann'}
      DENIED POST /api/v1/rebases {'onto':'main','target':'etl'}
      DENIED POST /api/v1/restores {'from':'main','target':'etl','all':true}
      DENIED POST /api/v1/audits {'source':'etl','target':'main'}
      DENIED POST /api/v1/check-reports {'preview':'PREVIEW','name':'review','passed':true}
      FILTERED GET /api/v1/check-runs?branch=main
      FILTERED GET /api/v1/check-runs?commit=PREVIEW
      GRANTED GET /api/v1/protection?branch=main
      DENIED GET /api/v1/policy
      DENIED GET /api/v1/policies
      DENIED POST /api/v1/policies {'text':'branches: {}'}

      DENIED POST /api/v1/jobs/gc {}
      DENIED POST /api/v1/jobs/verify {}
      DENIED POST /api/v1/jobs/compact {'branch':'etl','table':'hr.secret_pay'}
      DENIED POST /api/v1/jobs/expire {'branch':'etl','table':'hr.secret_pay'}
      DENIED GET /api/v1/job?id=JOB
      FILTERED GET /api/v1/jobs
      DENIED POST /api/v1/job-cancellations {'id':'JOB'}
      DENIED GET /api/v1/schedules
      DENIED GET /api/v1/webhooks
      DENIED POST /api/v1/webhooks {'name':'hook','url':'SELF'}
      DENIED DELETE /api/v1/webhooks?webhook=hook
      DENIED GET /api/v1/webhook-deliveries?webhook=hook
      DENIED GET /api/v1/backup

      DENIED GET /api/v1/principals
      DENIED POST /api/v1/principals {'name':'other'}
      DENIED DELETE /api/v1/principals?principal=admin
      DENIED GET /api/v1/roles
      DENIED POST /api/v1/role-assignments {'principal':'ann','role':'admins'}
      DENIED DELETE /api/v1/role-assignments?principal=admin&role=admins
      DENIED POST /api/v1/tokens {'principal':'admin'}
      DENIED GET /api/v1/tokens?principal=admin
      DENIED DELETE /api/v1/tokens?id=1
      DENIED POST /api/v1/grants {'principal':'ann','privilege':'read','refs':'main'}
      DENIED DELETE /api/v1/grants?id=1
      DENIED GET /api/v1/audit-log
      """;

  private record Request(Audience audience, String method, String url, String body) {
    Reply sendAs(String token) {
      return lake.as(token)
          .send(method, url, body == null ? null : body.replace('\'', '"').getBytes(UTF_8));
    }
  }

  private static SecretLake lake;
  private static String stranger;
  private static String ann;
  private static List<Request> requests;

  @BeforeAll
  static void start(@TempDir Path data) {
    lake = new SecretLake(data);
    stranger = Secured.token(lake.server, "stranger");
    ann =
        Secured.token(
            lake.server, "ann", "read * db", "write * db", "merge * db", "admin dev/* db");
    requests =
        REQUESTS
            .replace("PAY", "HR/tables/secret_pay")
            .replace("HR", "ICE/namespaces/hr")
            .replace("ICE/", "/iceberg/v1/main/")
            .replace("NEW_TABLE", Json.table("new").replace("\n", ""))
            .replace("STAGED_TABLE", Json.table("new", "'stage-create':true").replace("\n", ""))
            .replace("NEW_VIEW", Json.view("new").replace("\n", ""))
            .replace("TREE/", "/api/v2/trees/")
            .replace("MAIN_HEAD", Secured.admin(lake.server).ref("main").commit())
            .replace("ETL_HEAD", Secured.admin(lake.server).ref("etl").commit())
            .replace("PREVIEW", lake.preview)
            .replace("JOB", lake.job)
            .replace("SELF", lake.server.url().toString())
            .replace(
                "METADATA",
                lake.as(Secured.ADMIN_TOKEN)
                    .get("namespaces/hr/tables/secret_pay")
                    .at("/metadata-location"))
            .lines()
            .filter(line -> !line.isEmpty())
            .map(line -> line.split(" ", 4))
            .map(
                words ->
                    new Request(
                        Audience.valueOf(words[0]),
                        words[1],
                        words[2],
                        words.length > 3 ? words[3] : null))
            .toList();
  }

  @AfterAll
  static void stop() {
    lake.close();
  }

  @Test
  void noRouteIsLeftOut() {
    assertThat(Routes.ofResources())
        .hasSizeGreaterThan(70)
        .filteredOn(
            route ->
                requests.stream()
                    .noneMatch(request -> route.takes(request.method(), request.url())))
        .as("routes without a request")
        .isEmpty();
    // The exchange has its credential in the body, and tests of its own.
    assertThat(Routes.addedByHand()).containsExactlyInAnyOrder("BackupRoute", "OAuthRoute");
  }

  @TestFactory
  Stream<DynamicTest> eachAnswersOnlyItsAudience() {
    return requests.stream()
        .map(
            request ->
                DynamicTest.dynamicTest(
                    request.method() + " " + request.url(),
                    () -> {
                      Audience audience = request.audience();
                      expect(request, null, audience == Audience.OPEN ? 200 : 401);
                      expect(request, ann + "x", audience == Audience.OPEN ? 200 : 401);
                      expect(
                          request,
                          stranger,
                          audience == Audience.OPEN || audience == Audience.SIGNED_IN ? 200 : 403);
                      expect(request, ann, audience == Audience.DENIED ? 403 : 200);
                      if (audience == Audience.FILTERED) {
                        assertThat(request.sendAs(Secured.ADMIN_TOKEN).text())
                            .as(request.toString())
                            .contains(SecretLake.WORD);
                      }
                    }));
  }

  private static void expect(Request request, String token, int status) {
    Reply reply = request.sendAs(token);
    String what = request + " answered " + reply.text();
    assertThat(reply.status() == 201 ? 200 : reply.status()).as(what).isEqualTo(status);
    assertThat(reply.text())
        .as(what)
        .doesNotContain(request.url().equals("/q/openapi") ? "secret_pay" : SecretLake.WORD);
    if (status == 403 && !request.method().equals("HEAD")) {
      assertThat(reply.text()).as(what).containsPattern("lacks (the|a) grant");
    }
  }

  @Test
  void aMisspeltNameSuggestsNothingHidden() {
    String url = "/api/v1/description?table=db.secret_pa";
    lake.as(Secured.ADMIN_TOKEN).get(url).expect(404).saying("hr.secret_pay");
    assertThat(lake.as(ann).get(url).expect(404).text()).doesNotContain("hr.");
  }

  @Test
  void aWriterSeesTheSamplesOfHerOwnTablesOnly() {
    String token = Secured.token(lake.server, "bea", "merge main db", "write bea/* db");
    MoraineClient bea =
        MoraineClient.builder(lake.server.url()).token(token).author("someone else").build();
    bea.createBranch("bea/1", "main");
    lake.append(token, "bea/1", "db.orders", "plain");
    lake.append(token, "bea/1", "db.lines", "plain");
    assertThat(bea.commit("bea/1").author()).isEqualTo("bea");

    String merge = "{'source':'bea/1','target':'main'}";
    Reply refusal = lake.as(token).post("/api/v1/merges", merge).expectCode(422, "CHECKS_FAILED");
    assertThat(refusal.text()).doesNotContain(SecretLake.WORD);
    assertThat(refusal.json().get("checks"))
        .extracting(
            check ->
                check.get("name").asText()
                    + " "
                    + check.get("status").asText()
                    + " "
                    + check.get("rows"))
        .containsExactly(
            "pay skipped []",
            "names failed [[\"plain\"],[\"plain\"]]",
            "payees failed []",
            "review pending []");

    refusal.saying("bea lacks a grant of report on the ref main");
    Secured.grant(lake.server, "bea", "report main db");
    lake.as(token).post("/api/v1/merges", merge).expect(422).saying("select * from");
  }

  @Test
  void anIdempotencyKeyReplaysNothingToAnotherPrincipal() {
    String url = "/iceberg/v1/etl/namespaces/db/properties";
    String body = "{'removals':['absent']}";
    lake.as(Secured.ADMIN_TOKEN).with("Idempotency-Key", "once").post(url, body).expect(200);
    lake.as(stranger).with("Idempotency-Key", "once").post(url, body).expect(403);
    lake.as(ann)
        .with("Idempotency-Key", "once")
        .post(url, body)
        .expect(400)
        .saying("another request");
  }
}
