package io.moraine.server.api;

import static io.moraine.server.http.Rest.TABLES;
import static io.moraine.server.http.Rest.VIEWS;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.server.http.Json;
import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.testkit.MoraineServer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;

/** Policies over HTTP. A policy is for the whole catalog, so these tests have their own server. */
class PoliciesIT {
  private static final String OVERRIDE = "X-Moraine-Override";
  private static final String DBT = "{name: dbt, external: true}";

  private static MoraineServer server;
  private Rest target;
  private Rest source;

  @BeforeAll
  static void start(@TempDir Path data) {
    server = MoraineServer.start(data);
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @BeforeEach
  void fork(TestInfo test) {
    target = Rest.onNewBranch(server, test.getTestMethod().orElseThrow().getName());
    target.createTable("t");
    target.createView("v");
    source = target.fork("etl");
    source.createTable("fresh");
    protect(DBT);
  }

  @Test
  void everyIcebergWriteIsForbidden() {
    String head = target.tip().id();
    String change = Json.commit("", Json.setProperty("k", "v"));
    Rest keyed = target.with("Idempotency-Key", UUID.randomUUID().toString());

    for (Reply reply :
        List.of(
            target.post("namespaces", "{'namespace':['more']}"),
            target.post("namespaces/db/properties", "{'updates':{'k':'v'}}"),
            target.delete("namespaces/db"),
            target.post(TABLES, Json.table("more")),
            target.post(TABLES, Json.table("more", "'stage-create':true")),
            target.post(
                "namespaces/db/register",
                Json.register("more", source.load("fresh").at("/metadata-location"))),
            target.commit("t", Json.append(1)),
            keyed.commit("t", change),
            keyed.commit("t", change),
            target.post("transactions/commit", Json.transaction(Json.change("t", change))),
            target.post("tables/rename", Json.rename("t", "u")),
            target.delete(TABLES + "/t"),
            target.post(VIEWS, Json.view("more")),
            target.post(VIEWS + "/v", change),
            target.post("views/rename", Json.rename("v", "w")),
            target.delete(VIEWS + "/v"))) {
      reply.expect(403, "ForbiddenException").saying("only merges move it");
    }
    source.commit("t@" + target.revision(), change).expectIcebergError(400);
    assertThat(target.tip().id()).isEqualTo(head);
  }

  @Test
  void everyUncheckedMoveOfTheApiIsForbidden() {
    String head = target.tip().id();

    for (Reply reply :
        List.of(
            post("clones", "'table':'db.fresh','name':'db.copy','target':'TARGET','from':'SOURCE'"),
            post("namespace-renames", "'namespace':'db','name':'other','target':'TARGET'"),
            post("resets", "'branch':'TARGET','to':'SOURCE'"),
            post("rebases", "'onto':'SOURCE','target':'TARGET'"),
            target.delete("/api/v1/refs?name=" + target.revision()))) {
      reply.expectCode(403, "BRANCH_PROTECTED");
    }
    assertThat(target.tip().id()).isEqualTo(head);
  }

  @Test
  void aRefusalListsEveryCheckAndAReadOnlyPreview() {
    protect(
        DBT,
        "{name: filled, table: db.fresh, row-count: {min: 1}}",
        "{name: idle, table: db.t, not-null: id}");

    Reply refusal =
        merge()
            .expectCode(422, "CHECKS_FAILED")
            .saying("1 failed (filled), 1 pending (dbt), 1 skipped");

    assertThat(refusal.json().get("checks").findValuesAsText("status"))
        .containsExactly("pending", "failed", "skipped");
    assertThat(refusal.at("/checks/1/kind")).isEqualTo("row-count");
    assertThat(refusal.at("/checks/1/table")).isEqualTo("db.fresh");
    assertThat(refusal.at("/entries/0/name")).isEqualTo("db.fresh");
    Rest preview = target.at(refusal.at("/preview"));
    preview.load("fresh").expect(200);
    preview.commit("fresh", Json.append(1)).expectIcebergError(400);
    target.load("fresh").expectIcebergError(404);
  }

  @Test
  void aBadReportIsRefusedAndCountsForNothing() {
    String preview = merge().at("/preview");

    Map.of(
            "'count':1",
            "'passed' is required",
            "'passed':'yes'",
            "wrong kind",
            "'passed':true,'cuont':1",
            "Did you mean 'count'?",
            "'passed':true,'count':-1",
            "cannot be negative",
            "'passed':true,'link':'javascript:x'",
            "http or https",
            "'passed':true,'columns':['a'],'rows':[[1,2]]",
            "a value for each of its columns",
            "'passed':true,'columns':['a'],'rows':" + Collections.nCopies(21, "[1]"),
            "up to 20 rows",
            "'passed':true,'message':'%s'".formatted("x".repeat(256 << 10)),
            "max-report-bytes")
        .forEach((fields, words) -> report(preview, fields).expect(400).saying(words));
    report(source.revision(), "'passed':true").expect(400).saying("is not a preview");
    assertThat(merge().at("/checks/0/status")).isEqualTo("pending");

    report(preview, "'passed':false,'count':2,'columns':['a','b'],'rows':[[1,null]]").expect(200);
    assertThat(merge().expect(422).at("/checks/0/rows")).isEqualTo("[[1,null]]");
  }

  @Test
  void anOverrideNeedsAReasonWhichTheCommitRecords() {
    Rest plain = target;
    target = plain.with(OVERRIDE, "%20");
    merge().expectCode(400, "INVALID_REQUEST").saying("needs a reason");

    target = plain.with(OVERRIDE, "caf%C3%A9 is down");
    merge().expect(200);
    assertThat(target.tip().properties())
        .containsEntry("override", "café is down")
        .containsEntry("checks", "1 pending (dbt)");
    plain.with(OVERRIDE, "a hotfix").update("t", Json.setProperty("k", "v")).expect(200);
    assertThat(target.tip().properties()).containsEntry("override", "a hotfix");
  }

  @Test
  void thePolicyPreviewsAndReportsSurviveACrash() {
    protect(DBT, "{name: later, external: true}");
    String preview =
        post("audits", "'source':'SOURCE','target':'TARGET'").expect(200).at("/preview");
    report(preview, "'passed':true").expect(200);

    server.restart();

    target.delete(TABLES + "/t").expectIcebergError(403);
    merge().expect(422).saying("1 pending (later), 1 passed");
    post("check-reports", "'preview':'%s','name':'later','passed':true".formatted(preview))
        .expect(200);
    assertThat(merge().expect(200).at("/outcome")).isEqualTo("merged");
  }

  @Test
  void aMistakeInThePolicyIsNamed() {
    post("policies", "'text':'branches:\\n  main: {direct-write: false}'")
        .expectCode(400, "INVALID_POLICY")
        .saying("Line 2");
    post("policies", "'text':'branches: {}','expectedVersion':0").expectCode(409, "POLICY_CHANGED");

    Reply misspelt =
        post(
            "policies",
            "'text':'branches: {mian: {direct-writes: false}, rc-*: {}}','dryRun':true");

    assertThat(misspelt.json().get("warnings")).hasSize(1);
    assertThat(misspelt.at("/warnings/0"))
        .isEqualTo(
            "There is no branch 'mian', so its rule protects nothing yet. Did you mean 'main'?");
    merge().expect(422);
  }

  private void protect(String... checks) {
    post(
            "policies",
            "'text':'branches: {TARGET: {direct-writes: false, checks: %s}}'"
                .formatted(List.of(checks)))
        .expect(200);
  }

  private Reply merge() {
    return post("merges", "'source':'SOURCE','target':'TARGET'");
  }

  private Reply report(String preview, String fields) {
    return post("check-reports", "'preview':'%s','name':'dbt',%s".formatted(preview, fields));
  }

  private Reply post(String route, String fields) {
    return target.post(
        "/api/v1/" + route,
        "{"
            + fields.replace("SOURCE", source.revision()).replace("TARGET", target.revision())
            + "}");
  }
}
