package io.moraine.examples;

import io.moraine.testkit.MoraineServer;
import io.moraine.testkit.S3Server;
import io.moraine.testkit.Secured;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A server that gives access to S3, and clients whose only keys SeaweedFS does not know. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class KeylessLake {
  static final String VENDING = "vended-credentials";
  static final String SIGNING = "remote-signing";
  static final String HEADER = "X-Iceberg-Access-Delegation";

  Path folder;
  S3Server store;
  MoraineServer server;

  private final List<RESTCatalog> catalogs = new ArrayList<>();
  String namespace;
  String writer;
  String reader;
  RESTCatalog admin;

  /** A server of this class's own, on the shared S3. */
  void join(Lake lake) {
    if (server == null) {
      store = lake.s3().orElseThrow();
      server =
          Secured.withTokens(MoraineServer.builder(folder.resolve("data")))
              .warehouse(store, "keyless")
              .flags(
                  "--storage-access",
                  VENDING + "," + SIGNING,
                  "--sts-role",
                  S3Server.ROLE,
                  "--allow-location",
                  store.location("chosen"))
              .start();
    }
    namespace = lake.namespace();
    writer = Secured.token(server, namespace + "-writer", "write main " + namespace);
    reader = Secured.token(server, namespace + "-reader", "read main " + namespace);
    admin = iceberg(Secured.ADMIN_TOKEN, VENDING);
    admin.createNamespace(Namespace.of(namespace));
  }

  @BeforeAll
  void useFolder(@TempDir Path temporary) {
    folder = temporary;
  }

  @AfterEach
  void closeCatalogs() throws IOException {
    for (RESTCatalog catalog : catalogs) {
      catalog.close();
    }
    catalogs.clear();
  }

  @AfterAll
  void stop() {
    if (server != null) {
      server.close();
    }
  }

  Map<String, String> properties(String token, String mode) {
    return new HashMap<>(
        Map.of("uri", server.icebergUrl().toString(), "token", token, "header." + HEADER, mode));
  }

  RESTCatalog iceberg(String token, String mode) {
    Map<String, String> properties = properties(token, mode);
    properties.put("io-impl", S3FileIO.class.getName());
    var catalog = new RESTCatalog();
    catalog.initialize("lake", properties);
    catalogs.add(catalog);
    return catalog;
  }
}
