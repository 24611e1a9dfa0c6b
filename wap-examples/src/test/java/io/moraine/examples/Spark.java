package io.moraine.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.iceberg.spark.source.HasIcebergCatalog;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Spark SQL in one namespace of one revision, as the catalog {@code lake}. All instances share one
 * Spark context, so only the first is slow to make.
 */
final class Spark implements Closeable {
  private static final SparkSession SHARED =
      SparkSessions.local()
          .config("spark.sql.session.timeZone", "UTC")
          .config("spark.sql.warehouse.dir", "target/spark-warehouse")
          // On a few rows, generating code and replanning cost more than they save.
          .config("spark.sql.codegen.wholeStage", "false")
          .config("spark.sql.adaptive.enabled", "false")
          .config("spark.sql.artifact.isolation.enabled", "false")
          .getOrCreate();

  private final SparkSession session = SHARED.newSession();
  private final String namespace;
  private final List<String> catalogs = new ArrayList<>();

  Spark(Map<String, String> catalogProperties, String namespace) {
    this.namespace = namespace;
    addCatalog("lake", catalogProperties);
    sql("USE lake." + namespace);
  }

  /** A session without catalogs of ours, for code that sets up its own. */
  static SparkSession shared() {
    return SHARED;
  }

  void addCatalog(String name, Map<String, String> properties) {
    String prefix = "spark.sql.catalog." + name;
    session.conf().set(prefix, SparkCatalog.class.getName());
    session.conf().set(prefix + ".type", "rest");
    session.conf().set(prefix + ".cache-enabled", "false");
    properties.forEach((key, value) -> session.conf().set(prefix + "." + key, value));
    catalogs.add(name);
  }

  /** Runs statements in order. */
  void sql(String... statements) {
    for (String statement : statements) {
      session().sql(statement);
    }
  }

  /** A query's rows, each as its values joined by spaces. */
  List<String> rows(String query) {
    return rows(session().sql(query));
  }

  static List<String> rows(Dataset<Row> result) {
    return result.collectAsList().stream().map(row -> row.mkString(" ")).toList();
  }

  /** The only row of a query. */
  String value(String query) {
    List<String> rows = rows(query);
    assertThat(rows).as(query).hasSize(1);
    return rows.get(0);
  }

  /** The full name of a table, as procedures and metadata tables need it. */
  String name(String table) {
    return "lake." + namespace + "." + table;
  }

  List<String> tables() {
    return rows(session().sql("SHOW TABLES").select("tableName"));
  }

  String currentSnapshot(String table) {
    return value("SELECT snapshot_id FROM %s.refs WHERE name = 'main'".formatted(name(table)));
  }

  // Iceberg's procedures and data source look catalogs up in the thread's active session.
  SparkSession session() {
    SparkSession.setActiveSession(session);
    return session;
  }

  @Override
  public void close() throws IOException {
    for (String name : catalogs) {
      var catalog = (HasIcebergCatalog) session.sessionState().catalogManager().catalog(name);
      ((Closeable) catalog.icebergCatalog()).close();
    }
  }
}
