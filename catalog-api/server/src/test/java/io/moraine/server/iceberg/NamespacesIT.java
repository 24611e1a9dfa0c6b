package io.moraine.server.iceberg;

import static io.moraine.server.http.Json.table;
import static io.moraine.server.http.Rest.TABLES;
import static io.moraine.server.http.Rest.VIEWS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(SharedServer.class)
class NamespacesIT {
  @Test
  void missingParentsAreCreatedAndListsShowOneLevel(Rest rest) {
    rest.createNamespace("a", "b", "c");
    rest.post("namespaces/a%1Fb/tables", table("t")).expect(200);
    assertThat(rest.get("namespaces").at("/namespaces")).isEqualTo("[['a'],['db']]");
    assertThat(rest.get("namespaces?parent=a").at("/namespaces")).isEqualTo("[['a','b']]");
    assertThat(rest.get("namespaces/a/tables").at("/identifiers")).isEqualTo("[]");
    assertThat(rest.get("namespaces/a%1Fb/tables").at("/identifiers"))
        .isEqualTo("[{'namespace':['a','b'],'name':'t'}]");
    rest.get("namespaces?parent=missing").expect(404, "NoSuchNamespaceException");
    rest.get("namespaces/a.b").expect(404, "NoSuchNamespaceException");
    rest.post("namespaces", "{'namespace':['a','b']}").expect(409, "AlreadyExistsException");
  }

  @Test
  void propertiesAreUpdated(Rest rest) {
    rest.post("namespaces", "{'namespace':['n'],'properties':{'a':'1','b':'2'}}").expect(200);
    Reply reply =
        rest.post("namespaces/n/properties", "{'updates':{'c':'3'},'removals':['a','z']}");
    assertThat(List.of(reply.at("/updated"), reply.at("/removed"), reply.at("/missing")))
        .containsExactly("['c']", "['a']", "['z']");
    assertThat(rest.get("namespaces/n").at("/properties")).isEqualTo("{'b':'2','c':'3'}");
    rest.post("namespaces/n/properties", "{'updates':{'b':'3'},'removals':['b']}")
        .expect(422, "UnprocessableEntityException");
  }

  @ParameterizedTest
  @ValueSource(strings = {"_owner", ".owner", "tables", "a/b", "50%", "a%1Fb", "a;b", "雪", "x@y"})
  void oddNameHoldsTablesAndNamespaces(String name, Rest rest) {
    String encoded = URLEncoder.encode(name, UTF_8);
    rest.createNamespace(name, "inner");
    rest.post("namespaces/" + encoded + "/tables", table("t")).expect(200);
    assertThat(rest.get("namespaces?parent=" + encoded).at("/namespaces/0/0")).isEqualTo(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[]",
        "['']",
        "['a','']",
        "['..']",
        "['a\\u001fb']",
        "['a\\u0000']",
        "['\\ud800']"
      })
  void unusableNameIsRefused(String levels, Rest rest) {
    rest.post("namespaces", "{'namespace':%s}".formatted(levels))
        .expect(400, "BadRequestException");
  }

  @ParameterizedTest
  @ValueSource(strings = {"namespaces?parent=db&", TABLES + "?", VIEWS + "?"})
  void pagesShowTheStateOfTheFirst(String list, Rest rest) {
    for (int i = 0; i < 5; i++) {
      rest.createNamespace("db", "x" + i);
      rest.createTable("x" + i + "t");
      rest.createView("x" + i + "v");
    }
    String field = list.contains("parent") ? "namespaces" : "identifiers";
    JsonNode all = rest.get(list + "pageSize=2").json();
    assertThat(all.get(field)).hasSize(5);
    assertThat(all.get("next-page-token").isNull()).isTrue();

    JsonNode page = rest.get(list + "pageSize=2&pageToken=").json();
    for (String last : List.of("namespaces/db%1Fx4", TABLES + "/x4t", VIEWS + "/x4v")) {
      rest.delete(last).expect(204);
    }
    List<JsonNode> items = new ArrayList<>();
    page.get(field).forEach(items::add);
    while (page.hasNonNull("next-page-token")) {
      assertThat(page.get(field)).hasSize(2);
      page = rest.get(list + "pageSize=2&pageToken=" + page.get("next-page-token").asText()).json();
      page.get(field).forEach(items::add);
    }

    assertThat(items).containsExactlyElementsOf(all.get(field));
    rest.get(list + "pageToken=nonsense").expect(400, "BadRequestException");
    rest.get(list + "pageToken=&pageSize=0").expect(400, "BadRequestException");
  }
}
