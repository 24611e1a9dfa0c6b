package io.moraine.format.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.moraine.format.storage.TableFolders;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class ClientMetadataTest {
  private static final String MAPPING = TableProperties.DEFAULT_NAME_MAPPING;
  private static final Types.NestedField ID =
      Types.NestedField.optional(1, "id", Types.LongType.get());

  private static TableMetadata imported() {
    return TableMetadata.newTableMetadata(
        new Schema(ID),
        PartitionSpec.unpartitioned(),
        "s3://lake/t",
        Map.of(
            TableFolders.IMPORT_LEDGER,
            "s3://lake/t/ledger",
            MAPPING,
            "[{\"field-id\":1,\"names\":[\"id\",\"note\"]}]"));
  }

  @Test
  void noCommitRemovesTheMappingOfAnImportedTable() {
    TableMetadata before = imported();
    for (Set<String> keys : List.of(Set.of(MAPPING), Set.of(MAPPING, TableFolders.IMPORT_LEDGER))) {
      var update =
          new UpdateTableRequest(List.of(), List.of(new MetadataUpdate.RemoveProperties(keys)));
      TableMetadata written = TableMetadata.buildFrom(before).removeProperties(keys).build();

      assertThatThrownBy(() -> new TableEditor(ClientDeletes.REFUSED).apply(before, update))
          .hasMessageContaining("none can be moved or removed");
      assertThatThrownBy(() -> new ClientMetadata(ClientDeletes.REFUSED).next(before, written))
          .hasMessageContaining("none can be moved or removed");
    }
  }

  @Test
  void aWholeFileCannotGiveAnImportedNameToAnotherColumn() {
    TableMetadata before = imported();
    TableMetadata written =
        TableMetadata.buildFrom(
                before.updateSchema(
                    new Schema(ID, Types.NestedField.optional(2, "note", Types.LongType.get()))))
            .setProperties(
                Map.of(
                    MAPPING,
                    "[{\"field-id\":1,\"names\":[\"id\"]},{\"field-id\":2,\"names\":[\"note\"]}]"))
            .build();

    TableMetadata next = new ClientMetadata(ClientDeletes.REFUSED).next(before, written);

    assertThat(NameMappingParser.fromJson(next.properties().get(MAPPING)).find("note").id())
        .isEqualTo(1);
  }
}
