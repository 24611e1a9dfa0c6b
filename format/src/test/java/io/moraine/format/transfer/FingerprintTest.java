package io.moraine.format.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.metadata.ImportMark;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** Fingerprints and marks are stored in tables, and a later release must come to the same ones. */
class FingerprintTest {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));

  private static TableMetadata table(String location, Map<String, String> properties) {
    return TableMetadata.newTableMetadata(
        SCHEMA,
        PartitionSpec.builderFor(SCHEMA).bucket("id", 4).build(),
        SortOrder.builderFor(SCHEMA).desc("id").build(),
        location,
        properties);
  }

  @Test
  void anImportLeavesThisMark() {
    var place = new Relocation.Placement(UUID.randomUUID(), "s3://new/t", "s3://old", "db.t");

    TableMetadata imported =
        Relocation.imported(table("s3://old/t", Map.of()), place, List.of(), Set.of(), null);

    assertThat(imported.properties().get("moraine.imported"))
        .isEqualTo(
            "{\"source\":\"s3://old\",\"name\":\"db.t\",\"source-state\":\"bc0f384292523cc8bcb5ce4810e3909a\",\"state\":\"bc0f384292523cc8bcb5ce4810e3909a\",\"until-ms\":0}");
  }

  @Test
  void onlyWhatBelongsToTheTableCounts() {
    assertThat(Fingerprint.of(table("s3://old/t", Map.of())))
        .isEqualTo(
            Fingerprint.of(
                table("s3://new/t", Map.of("gc.enabled", "false", "nessie.commit.id", "1"))))
        .isNotEqualTo(Fingerprint.of(table("s3://old/t", Map.of("owner", "finance"))));
  }

  @Test
  void aPropertyThatIsNoMarkCountsAsNone() {
    for (String text : List.of("", "{", "[]", "null", "{\"source\":1}")) {
      assertThat(ImportMark.of(Map.of("moraine.imported", text))).as(text).isEmpty();
    }
  }
}
