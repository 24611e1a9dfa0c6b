package io.moraine.format.compact;

import io.moraine.format.compact.CompactOptions.Strategy;
import io.moraine.format.ddl.TableLayout;
import io.moraine.format.rows.DataException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableMetadata;

/**
 * The order of the rows in a partition's new files.
 *
 * @param terms what to sort by, or to interleave; unsorted for bin-packing
 */
record Arrangement(Strategy strategy, SortOrder terms) {
  /** Each further column halves what a filter on the others can skip. */
  private static final int MAX_Z_COLUMNS = 8;

  static Arrangement of(CompactOptions options, TableMetadata table) {
    if (options.strategy() == Strategy.BINPACK) {
      return new Arrangement(Strategy.BINPACK, SortOrder.unsorted());
    }
    SortOrder terms =
        options.columns().isEmpty()
            ? table.sortOrder()
            : new TableLayout(List.of(), options.columns(), List.of(), Map.of())
                .sortOrder(table.schema());
    if (terms.isUnsorted()) {
      throw new DataException(
          options.columns().isEmpty() ? "The table has no sort order" : "No column is named",
          "Name the columns to order by.");
    } else if (options.strategy() == Strategy.ZORDER) {
      checkPlainColumns(terms.fields());
    }
    return new Arrangement(options.strategy(), terms);
  }

  private static void checkPlainColumns(List<SortField> fields) {
    if (fields.size() > MAX_Z_COLUMNS) {
      throw new DataException("A z-order takes at most %d columns".formatted(MAX_Z_COLUMNS));
    }
    for (SortField field : fields) {
      if (!field.transform().isIdentity()
          || field.direction() != SortDirection.ASC
          || field.nullOrder() != NullOrder.NULLS_FIRST) {
        throw new DataException("A z-order takes plain columns, without a transform or direction");
      }
    }
  }

  boolean reorders() {
    return strategy != Strategy.BINPACK;
  }

  /** Names the order by field ids, so that it outlasts a rename. */
  String tag() {
    if (!reorders()) {
      return "packed";
    }
    String text =
        terms.fields().stream()
            .map(
                field ->
                    field.transform()
                        + " "
                        + field.sourceId()
                        + " "
                        + field.direction().name()
                        + " "
                        + field.nullOrder().name())
            .collect(Collectors.joining(","));
    return (strategy == Strategy.SORT ? "s" : "z") + Integer.toHexString(text.hashCode());
  }

  /** The table's order that the files may claim to follow. */
  SortOrder claimIn(TableMetadata table) {
    return table.sortOrders().stream()
        .filter(order -> strategy == Strategy.SORT && order.sameOrder(terms))
        .findFirst()
        .orElse(SortOrder.unsorted());
  }
}
