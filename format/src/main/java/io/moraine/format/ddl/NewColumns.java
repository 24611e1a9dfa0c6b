package io.moraine.format.ddl;

import io.moraine.format.rows.DataException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The checks of {@code table alter --add}, for others who add columns. */
public final class NewColumns {
  private final TableMetadata table;
  private final ColumnGuards guards;

  public NewColumns(Table table) {
    this.table = ((HasTableOperations) table).operations().current();
    guards = new ColumnGuards(this.table, new ExistingRows(this.table, table.io()));
  }

  /**
   * Throws {@link DataException} unless the table may get this field.
   *
   * @param parent the full name of the struct that gets it, or empty for the table
   */
  public void check(String parent, String name, Type type) {
    guards.checkName(parent.isEmpty() ? null : table.schema().findField(parent), null, name);
    Type column = Types.StructType.of(Types.NestedField.optional(0, name, type));
    Columns.requireSupport(
        new Schema(
            TypeUtil.assignFreshIds(column, new AtomicInteger()::incrementAndGet)
                .asStructType()
                .fields()),
        table.formatVersion());
  }
}
