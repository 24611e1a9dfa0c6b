package io.moraine.nessie;

import java.net.URI;
import org.apache.spark.sql.SparkSession;

/** The settings of a Spark that was set up for Nessie. Only the URL knows of Moraine. */
final class NessieSessions {
  private NessieSessions() {}

  /** A Spark inside this process, whose new tables go into a folder that the server may read. */
  static SparkSession.Builder local(URI url, String warehouse) {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.shuffle.partitions", "1")
        .config(
            "spark.sql.extensions",
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions,"
                + "org.projectnessie.spark.extensions.NessieSparkSessionExtensions")
        .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
        .config("spark.sql.catalog.lake.catalog-impl", "org.apache.iceberg.nessie.NessieCatalog")
        .config("spark.sql.catalog.lake.uri", url.resolve("/api/v2").toString())
        // The extensions speak v1 unless told, whatever the URL.
        .config("spark.sql.catalog.lake.client-api-version", "2")
        .config("spark.sql.catalog.lake.ref", "main")
        .config("spark.sql.catalog.lake.warehouse", warehouse)
        .config("spark.sql.catalog.lake.cache-enabled", "false")
        .config("spark.sql.defaultCatalog", "lake");
  }
}
