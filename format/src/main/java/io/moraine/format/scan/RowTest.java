package io.moraine.format.scan;

import java.util.Set;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;

/**
 * A filter as {@link RowScan} applies it, for callers that read the rows themselves.
 *
 * @param columns the top-level columns that it looks into, which a tested row must have
 */
public record RowTest(Schema columns, Predicate<Record> passes) {
  public static RowTest of(Expression filter, Schema table) {
    Set<Integer> ids = Conditions.columns(filter, table);
    var columns =
        new Schema(
            table.columns().stream().filter(field -> ids.contains(field.fieldId())).toList());
    return new RowTest(columns, Conditions.test(filter, columns));
  }
}
