package io.moraine.server.iceberg;

import static io.moraine.server.http.Json.ADD_SORT_ORDER;
import static io.moraine.server.http.Json.ADD_SPEC;
import static io.moraine.server.http.Json.WIDER_SCHEMA;
import static io.moraine.server.http.Json.addSchema;
import static io.moraine.server.http.Json.addSnapshot;
import static io.moraine.server.http.Json.append;
import static io.moraine.server.http.Json.assertRef;
import static io.moraine.server.http.Json.commit;
import static io.moraine.server.http.Json.setPartitionStatistics;
import static io.moraine.server.http.Json.setProperty;
import static io.moraine.server.http.Json.setRef;
import static io.moraine.server.http.Json.setStatistics;
import static io.moraine.server.http.Json.table;
import static io.moraine.server.http.Json.update;
import static io.moraine.server.http.Rest.TABLES;
import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.client.api.Commit;
import io.moraine.server.http.Reply;
import io.moraine.server.http.Rest;
import io.moraine.server.http.SharedServer;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every update and requirement that the REST specification has for tables. */
@ExtendWith(SharedServer.class)
class TableUpdatesIT {
  private Rest rest;
  private String uuid;

  @BeforeEach
  void createTable(Rest branch) {
    rest = branch;
    uuid = rest.createTable("t").at("/metadata/table-uuid");
  }

  @Test
  void uuidCannotChange() {
    Commit before = rest.tip();
    rest.update("t", update("assign-uuid", "uuid", "'" + uuid + "'")).expect(200);
    rest.update("t", update("assign-uuid", "uuid", "'" + UUID.randomUUID() + "'"))
        .expectIcebergError(400);
    assertThat(rest.tip()).isEqualTo(before);
  }

  @Test
  void formatGoesUpFromOneToThree() {
    rest.createTable("old", "'properties':{'format-version':'1'}");
    assertThat(
            rest.update("old", addSnapshot(1, 0), setRef("main", "branch", 1))
                .at("/metadata/format-version"))
        .isEqualTo("1");
    rest.update("old", update("upgrade-format-version", "format-version", 2)).expect(200);
    rest.append("old", 2);
    rest.update("old", update("upgrade-format-version", "format-version", 3)).expect(200);

    rest.update("old", update("upgrade-format-version", "format-version", 2))
        .expectIcebergError(400);
    rest.update("old", update("upgrade-format-version", "format-version", 4))
        .expectIcebergError(400);
    Reply table = rest.load("old");
    assertThat(table.at("/metadata/format-version")).isEqualTo("3");
    assertThat(table.json().at("/metadata/snapshots")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"0", "4", "-1", "two"})
  void otherFormatsAreRefused(String version) {
    rest.post(TABLES, table("u", "'properties':{'format-version':'%s'}".formatted(version)))
        .expectIcebergError(400);
  }

  @Test
  void formatThreeAssignsRowIdsOnce() {
    rest.createTable("new", "'properties':{'format-version':'3'}");
    String lineage = "'first-row-id':0,'added-rows':10,'summary'";
    assertThat(
            rest.commit("new", append(1).replace("'summary'", lineage)).at("/metadata/next-row-id"))
        .isEqualTo("10");
    rest.commit("new", append(2).replace("'summary'", lineage))
        .expect(409, "CommitFailedException");
    rest.commit("new", append(2)).expectIcebergError(400);
  }

  @Test
  void newTypesNeedFormatThree() {
    String addVariant =
        addSchema(WIDER_SCHEMA.replace("'note','type':'string'", "'note','type':'variant'"));
    rest.update("t", addVariant).expectIcebergError(400);
    rest.update("t", update("upgrade-format-version", "format-version", 3), addVariant)
        .expect(200)
        .saying("variant");
  }

  @Test
  void schemasComeAndGo() {
    rest.update("t", addSchema(WIDER_SCHEMA), update("set-current-schema", "schema-id", -1))
        .expect(200);
    rest.update("t", update("remove-schemas", "schema-ids", "[1]")).expectIcebergError(400);
    Reply table = rest.update("t", update("remove-schemas", "schema-ids", "[0]"));
    assertThat(table.json().at("/metadata/schemas").findValuesAsText("schema-id"))
        .containsExactly("1");
  }

  @Test
  void snapshotKeepsItsSchema() {
    rest.append("t", 1);
    rest.update("t", addSchema(WIDER_SCHEMA), update("set-current-schema", "schema-id", -1))
        .expect(200);
    String removeSchema = update("remove-schemas", "schema-ids", "[0]");
    rest.update("t", removeSchema).expectIcebergError(400).saying("Snapshot 1");
    rest.update("t", addSnapshot(2, 2).replace("'schema-id':0", "'schema-id':9"))
        .expectIcebergError(400);
    rest.update("t", update("remove-snapshots", "snapshot-ids", "[1]"), removeSchema).expect(200);
  }

  @Test
  void snapshotNeedsManifestList() {
    rest.update("t", addSnapshot(1, 1).replaceFirst("'manifest-list':'[^']*'", "'manifests':[]"))
        .expectIcebergError(400);
  }

  @Test
  void specsComeAndGo() {
    String useLast = update("set-default-spec", "spec-id", -1);
    assertThat(rest.update("t", ADD_SPEC, useLast).at("/metadata/default-spec-id")).isEqualTo("1");
    rest.update("t", update("set-default-spec", "spec-id", 0)).expect(200);
    assertThat(rest.update("t", ADD_SPEC, useLast).at("/metadata/default-spec-id")).isEqualTo("1");
    rest.update("t", update("remove-partition-specs", "spec-ids", "[1]")).expectIcebergError(400);
    assertThat(
            rest.update("t", update("remove-partition-specs", "spec-ids", "[0]"))
                .json()
                .at("/metadata/partition-specs"))
        .hasSize(1);
  }

  @Test
  void sortOrderIsAddedOnce() {
    String useLast = update("set-default-sort-order", "sort-order-id", -1);
    rest.update("t", ADD_SORT_ORDER, useLast).expect(200);
    rest.update("t", update("set-default-sort-order", "sort-order-id", 0)).expect(200);
    Reply table = rest.update("t", ADD_SORT_ORDER, useLast);
    assertThat(table.at("/metadata/default-sort-order-id")).isEqualTo("1");
    assertThat(table.json().at("/metadata/sort-orders")).hasSize(2);
  }

  @ParameterizedTest
  @CsvSource({
    "set-current-schema,schema-id",
    "set-default-spec,spec-id",
    "set-default-sort-order,sort-order-id"
  })
  void unknownIdIsRefused(String action, String field) {
    rest.update("t", update(action, field, 9)).expectIcebergError(400);
    rest.update("t", update(action, field, -1)).expectIcebergError(400);
  }

  @Test
  void tableKeepsItsHistoryAndRefs() {
    rest.append("t", 1);
    rest.append("t", 2);
    rest.update("t", setRef("v1", "tag", 1).replace("}", ",'max-ref-age-ms':5000}")).expect(200);
    Reply rolledBack = rest.update("t", setRef("main", "branch", 1));
    assertThat(rolledBack.json().at("/metadata/snapshot-log").findValuesAsText("snapshot-id"))
        .containsExactly("1", "2", "1");
    assertThat(rolledBack.json().at("/metadata/metadata-log")).hasSize(4);
    assertThat(rolledBack.at("/metadata/refs/v1/max-ref-age-ms")).isEqualTo("5000");

    assertThat(
            rest.update("t", update("remove-snapshot-ref", "ref-name", "'v1'"))
                .at("/metadata/refs"))
        .doesNotContain("v1");
    rest.update("t", setRef("v9", "tag", 9)).expectIcebergError(400);
  }

  @Test
  void snapshotsThatAreGoneCanBeRemovedAgain() {
    rest.append("t", 1);
    rest.append("t", 2);
    for (int time = 0; time < 2; time++) {
      Reply table =
          rest.update("t", update("remove-snapshots", "snapshot-ids", "[1,7,8]")).expect(200);
      assertThat(table.json().at("/metadata/snapshots").findValuesAsText("snapshot-id"))
          .containsExactly("2");
    }
  }

  @Test
  void nextMetadataGoesToNewLocation() {
    String folder = SharedServer.allowedFolder(rest.server()).resolve(uuid).toString();
    assertThat(
            rest.update("t", update("set-location", "location", "'" + folder + "'"))
                .at("/metadata-location"))
        .startsWith(folder + "/metadata/00001-");
  }

  @Test
  void statisticsComeAndGo() {
    rest.append("t", 1);
    Reply with = rest.update("t", setStatistics(1, "s"), setPartitionStatistics(1));
    assertThat(with.json().findValuesAsText("statistics-path")).hasSize(2);
    Reply without =
        rest.update(
            "t",
            update("remove-statistics", "snapshot-id", 1),
            update("remove-partition-statistics", "snapshot-id", 1));
    assertThat(without.expect(200).json().findValuesAsText("statistics-path")).isEmpty();
  }

  @Test
  void encryptionKeysComeAndGo() {
    rest.update("t", update("upgrade-format-version", "format-version", 3)).expect(200);
    assertThat(
            rest.update(
                    "t",
                    update(
                        "add-encryption-key",
                        "encryption-key",
                        "{'key-id':'k','encrypted-key-metadata':'aWNl'}"))
                .at("/metadata/encryption-keys/0/key-id"))
        .isEqualTo("k");
    assertThat(
            rest.update("t", update("remove-encryption-key", "key-id", "'k'")).expect(200).text())
        .doesNotContain("key-id");
  }

  @Test
  void whatIsMeantForViewsIsRefused() {
    rest.update("t", update("set-current-view-version", "view-version-id", 1))
        .expectIcebergError(400);
    rest.commit("t", commit("{'type':'assert-view-uuid','uuid':'%s'}".formatted(uuid)))
        .expectIcebergError(400);
  }

  @ParameterizedTest
  @CsvSource({
    "assert-last-assigned-field-id,last-assigned-field-id,2",
    "assert-current-schema-id,current-schema-id,0",
    "assert-last-assigned-partition-id,last-assigned-partition-id,999",
    "assert-default-spec-id,default-spec-id,0",
    "assert-default-sort-order-id,default-sort-order-id,0"
  })
  void numberIsRequired(String type, String field, int actual) {
    String requirement = "{'type':'" + type + "','" + field + "':";
    checkRequirement(requirement + actual + "}", requirement + (actual + 1) + "}");
  }

  @Test
  void uuidAndRefsAreRequired() {
    String hasUuid = "{'type':'assert-table-uuid','uuid':'";
    checkRequirement(hasUuid + uuid + "'}", hasUuid + UUID.randomUUID() + "'}");
    checkRequirement(assertRef("main", null), assertRef("main", 1L));
    rest.append("t", 1);
    checkRequirement(assertRef("main", 1L), assertRef("main", 2L));
    checkRequirement("", "{'type':'assert-create'}");
  }

  private void checkRequirement(String holds, String fails) {
    Commit before = rest.tip();
    rest.commit("t", commit(fails, setProperty("k", "v"))).expect(409, "CommitFailedException");
    assertThat(rest.tip()).isEqualTo(before);
    rest.commit("t", commit(holds, setProperty("k", "v"))).expect(200);
  }
}
