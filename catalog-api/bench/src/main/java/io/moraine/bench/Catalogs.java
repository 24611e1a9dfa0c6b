package io.moraine.bench;

import io.moraine.format.storage.LocalFileIO;
import java.net.URI;
import java.util.Map;
import org.apache.iceberg.rest.RESTCatalog;

/** Iceberg's client for a server with a local warehouse. */
final class Catalogs {
  private Catalogs() {}

  static RESTCatalog connect(URI url, String branch) {
    RESTCatalog catalog = new RESTCatalog();
    catalog.initialize(
        branch,
        Map.of(
            "uri",
            url + "/iceberg",
            "warehouse",
            branch,
            "io-impl",
            LocalFileIO.class.getName(),
            "rest-metrics-reporting-enabled",
            "false"));
    return catalog;
  }
}
