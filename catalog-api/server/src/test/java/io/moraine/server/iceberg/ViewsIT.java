package io.moraine.server.iceberg;

import static io.moraine.server.http.Json.SCHEMA;
import static io.moraine.server.http.Json.WIDER_SCHEMA;
import static io.moraine.server.http.Json.addSchema;
import static io.moraine.server.http.Json.addSnapshot;
import static io.moraine.server.http.Json.commit;
import static io.moraine.server.http.Json.register;
import static io.moraine.server.http.Json.rename;
import static io.moraine.server.http.Json.setProperty;
import static io.moraine.server.http.Json.table;
import static io.moraine.server.http.Json.update;
import static io.moraine.server.http.Json.view;
import static io.moraine.server.http.Json.viewVersion;
import static io.moraine.server.http.Rest.TABLES;
import static io.moraine.server.http.Rest.VIEWS;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedServer.class)
class ViewsIT {
  private static final String VIEW = VIEWS + "/v";
  private static final String USE_LAST = update("set-current-view-version", "view-version-id", -1);

  @Test
  void replacedViewKeepsItsVersions(Rest rest) {
    rest.createView("v");
    Reply view =
        rest.post(VIEW, commit("", addSchema(WIDER_SCHEMA), addVersion("select 2", -1), USE_LAST))
            .expect(200);
    assertThat(view.at("/metadata/current-version-id")).isEqualTo("2");
    assertThat(view.json().at("/metadata/versions").findValuesAsText("schema-id"))
        .containsExactly("0", "1");
    assertThat(rest.tip().message()).isEqualTo("Replace view db.v");
    assertThat(rest.get(VIEW).json()).isEqualTo(view.json());
  }

  @Test
  void lastAddedMayBeAnExistingSchemaOrVersion(Rest rest) {
    rest.createView("v");
    Reply second =
        rest.post(VIEW, commit("", addSchema(SCHEMA), addVersion("select 2", -1), USE_LAST))
            .expect(200);
    assertThat(second.at("/metadata/current-version-id")).isEqualTo("2");
    Reply first =
        rest.post(VIEW, commit("", addSchema(SCHEMA), addVersion("select 1", -1), USE_LAST))
            .expect(200);
    assertThat(first.at("/metadata/current-version-id")).isEqualTo("1");
    assertThat(first.json().at("/metadata/versions")).hasSize(2);
  }

  @Test
  void otherUpdatesAndTheRequirement(Rest rest) {
    String uuid = rest.createView("v").at("/metadata/view-uuid");
    String hasUuid = "{'type':'assert-view-uuid','uuid':'%s'}".formatted(uuid);
    String folder = SharedServer.allowedFolder(rest.server()).resolve(uuid).toString();

    Reply view =
        rest.post(
                VIEW,
                commit(
                    hasUuid,
                    update("assign-uuid", "uuid", "'" + uuid + "'"),
                    update("upgrade-format-version", "format-version", 1),
                    update("set-location", "location", "'" + folder + "'"),
                    setProperty("a", "1"),
                    setProperty("b", "2"),
                    update("remove-properties", "removals", "['a']")))
            .expect(200);

    assertThat(view.at("/metadata/properties")).isEqualTo("{'b':'2'}");
    assertThat(view.at("/metadata-location")).startsWith(folder);
    rest.post(VIEW, commit(hasUuid.replace(uuid, UUID.randomUUID().toString())))
        .expect(409, "CommitFailedException");
    for (String wrong :
        List.of(
            update("assign-uuid", "uuid", "'" + UUID.randomUUID() + "'"),
            update("upgrade-format-version", "format-version", 2),
            addSnapshot(1, 1),
            USE_LAST)) {
      rest.post(VIEW, commit("", wrong)).expectIcebergError(400);
    }
  }

  @Test
  void viewsAndTablesShareNamesButNotRoutes(Rest rest) {
    rest.createView("v");
    rest.createTable("t");
    rest.post(TABLES, table("v")).expect(409, "AlreadyExistsException");
    rest.post(VIEWS, view("t")).expect(409, "AlreadyExistsException");
    rest.delete(TABLES + "/v").expect(404, "NoSuchTableException");
    rest.post("views/rename", rename("t", "u")).expect(404, "NoSuchViewException");
    assertThat(rest.get(VIEWS).json().findValuesAsText("name")).containsExactly("v");
    assertThat(rest.get(TABLES).json().findValuesAsText("name")).containsExactly("t");
  }

  @Test
  void registeredCopyGetsNewUuid(Rest rest) {
    Reply view = rest.createView("v");
    Reply copy =
        rest.post("namespaces/db/register-view", register("copy", view.at("/metadata-location")))
            .expect(200);
    assertThat(copy.at("/metadata/view-uuid")).isNotEqualTo(view.at("/metadata/view-uuid"));
    assertThat(copy.at("/metadata/versions")).isEqualTo(view.at("/metadata/versions"));
  }

  private static String addVersion(String sql, int schemaId) {
    return update("add-view-version", "view-version", viewVersion(sql, schemaId));
  }
}
