package io.moraine.format.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import io.moraine.format.storage.TableFolders;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class ClientMetadataTest {
  private static final String MAPPING = TableProperties.DEFAULT_NAME_MAPPING;

  @Test
  void aWholeFileCannotGiveAnImportedNameToAnotherColumn() {
    var id = Types.NestedField.optional(1, "id", Types.LongType.get());
    TableMetadata before =
        TableMetadata.newTableMetadata(
            new Schema(id),
            PartitionSpec.unpartitioned(),
            "s3://lake/t",
            Map.of(
                TableFolders.IMPORT_LEDGER,
                "s3://lake/t/ledger",
                MAPPING,
                "[{\"field-id\":1,\"names\":[\"id\",\"note\"]}]"));
    TableMetadata written =
        TableMetadata.buildFrom(
                before.updateSchema(
                    new Schema(id, Types.NestedField.optional(2, "note", Types.LongType.get()))))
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
