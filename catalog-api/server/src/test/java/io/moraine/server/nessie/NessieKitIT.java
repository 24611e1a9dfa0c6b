package io.moraine.server.nessie;

import io.moraine.server.http.SharedServer;
import io.moraine.testkit.MoraineServer;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.CatalogTests;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.view.ViewCatalogTests;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.ExtendWith;

/** Iceberg's own suites for catalogs, through its {@code NessieCatalog}. */
@ExtendWith(SharedServer.class)
class NessieKitIT {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "table-default.default-key1", "catalog-default-key1",
          "table-default.default-key2", "catalog-default-key2",
          "table-default.override-key3", "catalog-default-key3",
          "table-override.override-key3", "catalog-override-key3",
          "table-override.override-key4", "catalog-override-key4",
          "view-default.key1", "catalog-default-key1",
          "view-default.key2", "catalog-default-key2",
          "view-default.key3", "catalog-default-key3",
          "view-override.key3", "catalog-override-key3",
          "view-override.key4", "catalog-override-key4");

  private Clients clients;
  private String branch;
  @AutoClose private NessieCatalog nessie;

  @BeforeEach
  void connect(MoraineServer server) {
    branch = server.client().createBranch("kit/" + UUID.randomUUID(), "main").name();
    clients = new Clients(server, SharedServer.allowedFolder(server).resolve(branch), null);
    nessie = clients.nessie("nessie", branch, DEFAULTS);
  }

  @Nested
  class Tables extends CatalogTests<NessieCatalog> {
    @Override
    protected NessieCatalog catalog() {
      return nessie;
    }

    @Override
    protected NessieCatalog initCatalog(String name, Map<String, String> more) {
      return clients.nessie(name, branch, more);
    }

    @Override
    protected String baseTableLocation(TableIdentifier table) {
      return "file:%s/%s/%s".formatted(clients.warehouse(), table.namespace(), table.name());
    }

    @Override
    protected boolean requiresNamespaceCreate() {
      return true;
    }

    @Override
    protected boolean supportsNestedNamespaces() {
      return true;
    }
  }

  @Nested
  class Views extends ViewCatalogTests<NessieCatalog> {
    @Override
    protected NessieCatalog catalog() {
      return nessie;
    }

    @Override
    protected Catalog tableCatalog() {
      return nessie;
    }

    @Override
    protected String viewLocation(String... paths) {
      return "file:" + Path.of(clients.warehouse().toString(), paths);
    }

    @Override
    protected boolean requiresNamespaceCreate() {
      return true;
    }
  }
}
