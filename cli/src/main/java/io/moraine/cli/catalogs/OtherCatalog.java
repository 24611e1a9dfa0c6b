package io.moraine.cli.catalogs;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;

/** A catalog that is not this one. Its failures are Iceberg's and the format module's own. */
public interface OtherCatalog extends AutoCloseable {
  /** Is told of each thing in a catalog, by its path. Several threads may call it at once. */
  interface Visitor {
    /** Whether anything at or below a path is wanted. */
    boolean wants(List<String> path);

    void namespace(List<String> path, Map<String, String> properties);

    void table(List<String> path, String metadataLocation);

    void view(List<String> path, String metadataLocation);

    void unreadable(String kind, List<String> path, String reason);
  }

  /** Names it in messages and commits, and so holds no secret. */
  String label();

  /** Only reads. */
  void walk(Visitor visitor);

  Optional<TableMetadata> findTable(TableIdentifier name);

  Optional<ViewMetadata> findView(TableIdentifier name);

  boolean hasViews();

  /** The folder that a table must have there; empty if it may have any. */
  Optional<String> requiredFolder(TableIdentifier name);

  /** Does nothing if it exists. */
  void createNamespace(Namespace name, Map<String, String> properties);

  /** Writes the metadata into the table's folder, and makes it known under the name. */
  void register(TableIdentifier name, TableMetadata table);

  void createView(TableIdentifier name, ViewMetadata view, String folder);

  @Override
  void close();
}
