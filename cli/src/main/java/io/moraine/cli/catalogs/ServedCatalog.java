package io.moraine.cli.catalogs;

import io.moraine.cli.iceberg.Identifiers;
import io.moraine.format.storage.EngineFileIO;
import io.moraine.format.transfer.Relocation;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewBuilder;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;
import org.jspecify.annotations.Nullable;

/** A catalog behind one of Iceberg's own clients: REST or JDBC. */
final class ServedCatalog implements OtherCatalog {
  /** Enough to hide a remote catalog's latency without flooding it. */
  private static final int LOADS_AT_ONCE = 8;

  private final String label;
  private final Catalog catalog;
  private final ViewCatalog views;
  private final SupportsNamespaces namespaces;
  private final EngineFileIO io = new EngineFileIO();

  ServedCatalog(String label, Catalog catalog, Map<String, String> ioProperties) {
    this.label = label;
    this.catalog = catalog;
    views = (ViewCatalog) catalog;
    namespaces = (SupportsNamespaces) catalog;
    io.initialize(ioProperties);
  }

  @Override
  public String label() {
    return label;
  }

  @Override
  public void walk(Visitor visitor) {
    List<Runnable> loads = new ArrayList<>();
    namespaces.listNamespaces().stream()
        .distinct()
        .forEach(namespace -> list(namespace, visitor, loads));
    if (!(catalog instanceof RESTCatalog)) {
      // A JDBC catalog can have tables in no namespace, for which REST has no route.
      try {
        listRelations(Namespace.empty(), visitor, loads);
      } catch (NoSuchNamespaceException e) {
        // It has none.
      }
    }
    ExecutorService threads = Executors.newFixedThreadPool(LOADS_AT_ONCE);
    try {
      CompletableFuture.allOf(
              loads.stream()
                  .map(load -> CompletableFuture.runAsync(load, threads))
                  .toArray(CompletableFuture[]::new))
          .join();
    } finally {
      threads.shutdownNow();
    }
  }

  private void list(Namespace namespace, Visitor visitor, List<Runnable> loads) {
    List<String> path = List.of(namespace.levels());
    if (!visitor.wants(path)) {
      return;
    }
    try {
      Map<String, String> properties = new HashMap<>(namespaces.loadNamespaceMetadata(namespace));
      if (!(catalog instanceof RESTCatalog)) {
        // JDBC catalogs keep this to have a row for an empty namespace.
        properties.remove("exists");
      }
      listRelations(namespace, visitor, loads);
      for (Namespace child : namespaces.listNamespaces(namespace)) {
        // A server without nested namespaces may answer with the top level again.
        if (child.length() > path.size()
            && List.of(child.levels()).subList(0, path.size()).equals(path)) {
          list(child, visitor, loads);
        }
      }
      visitor.namespace(path, properties);
    } catch (RuntimeException e) {
      visitor.unreadable("namespace", path, Catalogs.reason(e));
    }
  }

  private void listRelations(Namespace namespace, Visitor visitor, List<Runnable> loads) {
    for (TableIdentifier name : catalog.listTables(namespace)) {
      loads.add(
          load("table", name, visitor, () -> tableOf(name).metadataFileLocation(), visitor::table));
    }
    for (TableIdentifier name : listViews(namespace)) {
      loads.add(
          load("view", name, visitor, () -> viewOf(name).metadataFileLocation(), visitor::view));
    }
  }

  private List<TableIdentifier> listViews(Namespace namespace) {
    try {
      return views.listViews(namespace);
    } catch (UnsupportedOperationException e) {
      return List.of();
    }
  }

  private static Runnable load(
      String kind,
      TableIdentifier name,
      Visitor visitor,
      Supplier<@Nullable String> locate,
      BiConsumer<List<String>, String> found) {
    List<String> path = Identifiers.path(name);
    return () -> {
      try {
        if (visitor.wants(path)) {
          Optional.ofNullable(locate.get())
              .ifPresentOrElse(
                  location -> found.accept(path, location),
                  () ->
                      visitor.unreadable(
                          kind, path, "The catalog does not say where its metadata file is"));
        }
      } catch (RuntimeException e) {
        visitor.unreadable(kind, path, Catalogs.reason(e));
      }
    };
  }

  private TableMetadata tableOf(TableIdentifier name) {
    return ((HasTableOperations) catalog.loadTable(name)).operations().current();
  }

  private ViewMetadata viewOf(TableIdentifier name) {
    return ((BaseView) views.loadView(name)).operations().current();
  }

  @Override
  public Optional<TableMetadata> findTable(TableIdentifier name) {
    try {
      // For a name such as db.files, a client may answer with a metadata table of the table db.
      return catalog.loadTable(name) instanceof HasTableOperations table
          ? Optional.of(table.operations().current())
          : Optional.empty();
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return Optional.empty();
    }
  }

  @Override
  public Optional<ViewMetadata> findView(TableIdentifier name) {
    try {
      return Optional.of(viewOf(name));
    } catch (NoSuchViewException | NoSuchNamespaceException | UnsupportedOperationException e) {
      return Optional.empty();
    }
  }

  @Override
  public boolean hasViews() {
    try {
      views.loadView(TableIdentifier.of("moraine", "probe"));
      return true;
    } catch (UnsupportedOperationException e) {
      return false;
    } catch (NoSuchViewException | NoSuchNamespaceException e) {
      // The REST client gives this answer itself when the server lacks the route.
      return !String.valueOf(e.getMessage()).contains("does not support");
    }
  }

  @Override
  public Optional<String> requiredFolder(TableIdentifier name) {
    return Optional.empty();
  }

  @Override
  public void createNamespace(Namespace name, Map<String, String> properties) {
    if (!namespaces.namespaceExists(name)) {
      namespaces.createNamespace(name, new HashMap<>(properties));
    }
  }

  @Override
  public void register(TableIdentifier name, TableMetadata table) {
    String file =
        "%s/metadata/00000-%s.metadata.json".formatted(table.location(), UUID.randomUUID());
    TableMetadataParser.write(table, io.newOutputFile(file));
    catalog.registerTable(name, file);
  }

  @Override
  public void createView(TableIdentifier name, ViewMetadata view, String folder) {
    ViewVersion version = view.currentVersion();
    ViewBuilder builder =
        views
            .buildView(name)
            .withSchema(view.schema())
            .withDefaultNamespace(version.defaultNamespace())
            .withDefaultCatalog(version.defaultCatalog())
            .withProperties(Relocation.ownProperties(view.properties()))
            .withLocation(folder);
    for (var representation : version.representations()) {
      if (representation instanceof SQLViewRepresentation sql) {
        builder = builder.withQuery(sql.dialect(), sql.sql());
      }
    }
    builder.create();
  }

  @Override
  public void close() {
    io.close();
    try {
      ((Closeable) catalog).close();
    } catch (IOException e) {
      // Only idle connections are left, and the command's outcome is settled.
    }
  }
}
