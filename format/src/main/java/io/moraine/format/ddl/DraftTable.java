package io.moraine.format.ddl;

import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A table whose commits stay in memory, so that Iceberg's own updates can be chained on it. */
public final class DraftTable implements TableOperations {
  private final TableOperations stored;
  private TableMetadata current;

  public DraftTable(TableOperations stored, TableMetadata start) {
    this.stored = stored;
    this.current = start;
  }

  public Table table() {
    return new BaseTable(this, "draft");
  }

  Schema schema() {
    return current.schema();
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata metadata) {
    current = metadata;
  }

  @Override
  public FileIO io() {
    return stored.io();
  }

  @Override
  public String metadataFileLocation(String fileName) {
    return stored.metadataFileLocation(fileName);
  }

  @Override
  public LocationProvider locationProvider() {
    return stored.locationProvider();
  }
}
