package io.moraine.server.nessie;

import io.moraine.format.storage.LocalFileIO;
import io.moraine.server.http.SharedServer;
import io.moraine.testkit.MoraineServer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.CatalogTests;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.nessie.NessieCatalog;
import org.apache.iceberg.nessie.NessieIcebergClient;
import org.apache.iceberg.view.ViewCatalogTests;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.projectnessie.client.api.NessieApiV2;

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

  private static final String CLIENT_DELETES = "It has the client delete files, which is refused";
  private static final String COMMIT_ID =
      "It compares all properties, and the client adds the commit's id to them";

  /** One for all tests, as each takes long to warm up. */
  @AutoClose private static NessieApiV2 api;

  private Clients clients;
  private String branch;
  private NessieCatalog nessie;

  @BeforeAll
  static void start(MoraineServer server) {
    api = new Clients(server, SharedServer.allowedFolder(server), null).api();
  }

  @BeforeEach
  void connect(MoraineServer server) {
    branch = server.client().createBranch("kit/" + UUID.randomUUID(), "main").name();
    clients = new Clients(server, SharedServer.allowedFolder(server).resolve(branch), null);
    Map<String, String> settings = new HashMap<>(DEFAULTS);
    settings.put("warehouse", clients.warehouse().toUri().toString());
    nessie = new NessieCatalog();
    nessie.initialize(
        "nessie",
        new NessieIcebergClient(api, branch, null, settings),
        new LocalFileIO(),
        settings);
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

    @Override
    @ParameterizedTest
    @ValueSource(booleans = true)
    @Disabled(CLIENT_DELETES)
    public void testRemoveUnusedSpec(boolean withBranch) {}

    @Override
    @ParameterizedTest
    @ValueSource(booleans = true)
    @Disabled(CLIENT_DELETES)
    public void testRemoveUnusedSchemas(boolean withBranch) {}

    @Override
    @Test
    @Disabled(CLIENT_DELETES)
    public void testMetadataFileLocationsRemovalAfterCommit() {}

    @Override
    @Test
    @Disabled("It expects the words of Hadoop's FileIO")
    public void testLoadTableWithMissingMetadataFile(@TempDir Path folder) {}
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

    @Override
    @Test
    @Disabled(COMMIT_ID)
    public void renameView() {}

    @Override
    @Test
    @Disabled(COMMIT_ID)
    public void renameViewUsingDifferentNamespace() {}
  }
}
