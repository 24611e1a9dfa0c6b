package io.moraine.core.testing;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Types;

/** How a test table starts: the columns id, part and value, partitioned by part. */
public record TableShape(int formatVersion, boolean hasKey, boolean isPartitioned) {
  public static final TableShape V1 = new TableShape(1, false, true);
  public static final TableShape V2 = new TableShape(2, false, true);
  public static final TableShape V3 = new TableShape(3, false, true);

  /** With id as its identifier field. */
  public TableShape keyed() {
    return new TableShape(formatVersion, true, isPartitioned);
  }

  public TableShape unpartitioned() {
    return new TableShape(formatVersion, hasKey, false);
  }

  Schema schema() {
    return new Schema(
        List.of(
            Types.NestedField.required(1, "id", Types.LongType.get()),
            Types.NestedField.required(2, "part", Types.StringType.get()),
            Types.NestedField.optional(3, "value", Types.StringType.get())),
        hasKey ? Set.of(1) : Set.of());
  }

  PartitionSpec spec() {
    return isPartitioned
        ? PartitionSpec.builderFor(schema()).identity("part").build()
        : PartitionSpec.unpartitioned();
  }

  Map<String, String> properties() {
    return Map.of(TableProperties.FORMAT_VERSION, String.valueOf(formatVersion));
  }
}
