package io.moraine.cli.catalogs;

import io.moraine.cli.iceberg.Identifiers;
import io.moraine.format.transfer.HadoopFolder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;

/** Iceberg's Hadoop catalog: a folder, with no views and no properties of namespaces. */
record FolderCatalog(HadoopFolder folder) implements OtherCatalog {
  @Override
  public String label() {
    return folder.root();
  }

  @Override
  public void walk(Visitor visitor) {
    folder.walk(
        new HadoopFolder.Visitor() {
          @Override
          public boolean wants(List<String> path) {
            return visitor.wants(path);
          }

          @Override
          public void namespace(List<String> path) {
            visitor.namespace(path, Map.of());
          }

          @Override
          public void table(List<String> path, String metadataLocation) {
            visitor.table(path, metadataLocation);
          }

          @Override
          public void unreadable(List<String> path, String reason) {
            visitor.unreadable("table", path, reason);
          }
        });
  }

  @Override
  public Optional<TableMetadata> findTable(TableIdentifier name) {
    return folder.find(Identifiers.path(name));
  }

  @Override
  public Optional<ViewMetadata> findView(TableIdentifier name) {
    return Optional.empty();
  }

  @Override
  public boolean hasViews() {
    return false;
  }

  @Override
  public Optional<String> requiredFolder(TableIdentifier name) {
    return Optional.of(folder.locationOf(Identifiers.path(name)));
  }

  @Override
  public void createNamespace(Namespace name, Map<String, String> properties) {
    // It comes with its first table.
  }

  @Override
  public void register(TableIdentifier name, TableMetadata table) {
    folder.create(table);
  }

  @Override
  public void createView(TableIdentifier name, ViewMetadata view, String location) {
    throw new UnsupportedOperationException("A Hadoop catalog has no views");
  }

  @Override
  public void close() {
    folder.close();
  }
}
