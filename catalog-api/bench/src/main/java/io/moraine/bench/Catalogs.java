package io.moraine.bench;

import io.moraine.format.storage.EngineFileIO;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.rest.RESTCatalog;

/** Iceberg's own client. */
public final class Catalogs {
  private Catalogs() {}

  /** For a Moraine server with a local warehouse. */
  public static RESTCatalog connect(URI url, String branch) {
    return connect(Map.of("uri", url + "/iceberg", "warehouse", branch));
  }

  public static RESTCatalog connect(Map<String, String> settings) {
    Map<String, String> all = new HashMap<>(settings);
    all.put("io-impl", EngineFileIO.class.getName());
    all.put("rest-metrics-reporting-enabled", "false");
    RESTCatalog catalog = new RESTCatalog();
    catalog.initialize("bench", all);
    return catalog;
  }
}
