package io.moraine.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.client.api.Page;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import io.moraine.testkit.MoraineServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
class OpenApiIT {
  private static JsonNode document;

  @BeforeAll
  static void fetch(MoraineServer server) {
    document = Rest.on(server, "main").get("/q/openapi?format=json").expect(200).json();
  }

  @Test
  void everyRouteHasSummaryReplyAndError() {
    List<String> routes = new ArrayList<>();
    document
        .get("paths")
        .properties()
        .forEach(
            path ->
                path.getValue()
                    .properties()
                    .forEach(
                        method -> {
                          String route =
                              method.getKey() + " " + path.getKey().replace("/api/v1/", "");
                          routes.add(route);
                          JsonNode responses = method.getValue().get("responses");
                          assertThat(method.getValue().path("summary").asText())
                              .as(route)
                              .isNotEmpty();
                          assertThat(responses.path(successOf(route)).findValuesAsText("$ref"))
                              .as(route)
                              .hasSize(1);
                          assertThat(responses.path("default").findValuesAsText("$ref"))
                              .as(route)
                              .containsExactly("#/components/schemas/ApiError");
                          assertThat(method.getValue().path("requestBody").findValuesAsText("$ref"))
                              .as(route)
                              .hasSize(route.startsWith("post") ? 1 : 0);
                          assertThat(method.getValue().path("parameters"))
                              .as(route)
                              .allMatch(parameter -> parameter.hasNonNull("description"));
                        }));
    assertThat(routes)
        .containsExactlyInAnyOrder(
            "get info",
            "get sign-in",
            "get identity",
            "get principals",
            "post principals",
            "delete principals",
            "get roles",
            "post role-assignments",
            "delete role-assignments",
            "get tokens",
            "post tokens",
            "delete tokens",
            "get grants",
            "post grants",
            "delete grants",
            "get audit-log",
            "get refs",
            "post refs",
            "delete refs",
            "get ref",
            "post resets",
            "post ref-restores",
            "post lifetimes",
            "delete lifetimes",
            "post jobs/gc",
            "post jobs/compact",
            "post jobs/expire",
            "post jobs/verify",
            "post job-cancellations",
            "get jobs",
            "get job",
            "get schedules",
            "post clones",
            "post imports",
            "post import-checks",
            "post namespace-renames",
            "get check-runs",
            "get webhooks",
            "post webhooks",
            "delete webhooks",
            "get webhook-deliveries",
            "get reflog",
            "get deleted-refs",
            "get table-versions",
            "get commit",
            "get log",
            "get comparison",
            "get entries",
            "get description",
            "get diff",
            "get row-diff",
            "get rows",
            "get policy",
            "get policies",
            "post policies",
            "get protection",
            "post audits",
            "post check-reports",
            "post merges",
            "post reverts",
            "post cherry-picks",
            "post rebases",
            "post restores");
  }

  private static String successOf(String route) {
    if (route.startsWith("post jobs/")) {
      return "202";
    }
    return route.equals("post refs") ? "201" : "200";
  }

  @Test
  void schemasAreTheClientsTypes() throws ClassNotFoundException {
    for (Map.Entry<String, JsonNode> schema : document.at("/components/schemas").properties()) {
      if (!schema.getKey().equals("Instant")) {
        Class<?> type =
            Class.forName(
                Page.class.getPackageName()
                    + "."
                    + schema.getKey().replaceFirst("^Page.*", "Page"));
        assertThat(schema.getValue().path("properties").fieldNames())
            .toIterable()
            .as(schema.getKey())
            .containsExactlyInAnyOrderElementsOf(
                Stream.ofNullable(type.getRecordComponents())
                    .flatMap(Stream::of)
                    .map(field -> field.getName())
                    .toList());
      }
    }
    assertThat(document.findValuesAsText("$ref"))
        .allMatch(ref -> document.at(ref.substring(1)).isObject());
    assertThat(document.at("/components/securitySchemes/bearer/scheme").asText())
        .isEqualTo("bearer");
    assertThat(document.at("/security/0").has("bearer")).isTrue();
    assertThat(document.at("/components/schemas/RefType/enum"))
        .map(JsonNode::asText)
        .containsExactly("branch", "tag");
    assertThat(document.at("/components/schemas/MergeRequest/required"))
        .map(JsonNode::asText)
        .containsExactly("source", "target");
  }
}
