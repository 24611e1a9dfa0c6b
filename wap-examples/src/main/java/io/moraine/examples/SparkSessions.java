package io.moraine.examples;

import java.net.URI;
import org.apache.spark.sql.SparkSession;

/** All the settings that the Spark examples need. */
final class SparkSessions {
  private SparkSessions() {}

  /** A Spark inside this process. */
  static SparkSession.Builder local() {
    return SparkSession.builder()
        .master("local[2]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", "false")
        .config("spark.sql.shuffle.partitions", "1")
        .config(
            "spark.sql.extensions",
            "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
  }

  /** A session reads a catalog's settings once, so each revision gets a session of its own. */
  static SparkSession at(SparkSession spark, URI url, String revision, String author) {
    SparkSession session = spark.newSession();
    session.conf().set("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog");
    session.conf().set("spark.sql.catalog.lake.type", "rest");
    session.conf().set("spark.sql.catalog.lake.uri", url.resolve("/iceberg").toString());
    session.conf().set("spark.sql.catalog.lake.warehouse", revision);
    session.conf().set("spark.sql.catalog.lake.cache-enabled", "false");
    session.conf().set("spark.sql.catalog.lake.header.X-Moraine-Author", author);
    session.conf().set("spark.sql.defaultCatalog", "lake");
    return session;
  }
}
