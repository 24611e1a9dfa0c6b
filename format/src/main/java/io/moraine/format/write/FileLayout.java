package io.moraine.format.write;

import java.util.Map;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * What new data files look like.
 *
 * @param partition the one that all rows are known to lie in, or null to work out each row's
 * @param order the table's order that the files claim to follow
 */
public record FileLayout(
    Schema schema,
    PartitionSpec spec,
    @Nullable StructLike partition,
    SortOrder order,
    Map<String, String> properties,
    MetricsConfig metrics) {

  public static FileLayout of(Table table) {
    return new FileLayout(
        table.schema(),
        table.spec(),
        null,
        table.sortOrder(),
        table.properties(),
        MetricsConfig.forTable(table));
  }
}
