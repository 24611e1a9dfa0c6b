package io.moraine.format.write;

import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.StructLike;

/**
 * An order of rows, as keys whose unsigned bytes compare the way that the rows do. For one thread.
 */
public interface RowOrder {
  /** The key starts with the group's number, in four bytes, so that a group stays together. */
  byte[] keyOf(int group, StructLike row);

  static RowOrder of(Schema schema, SortOrder order) {
    return new OrderedKeys(schema, order);
  }
}
