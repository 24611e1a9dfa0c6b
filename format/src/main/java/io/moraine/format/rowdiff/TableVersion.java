package io.moraine.format.rowdiff;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;

/** One state of a table, and the way to its files. */
public record TableVersion(TableMetadata metadata, FileIO io) {
  public RowShape.Columns columns() {
    return new RowShape.Columns(metadata.uuid(), metadata.schema());
  }
}
