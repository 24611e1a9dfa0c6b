package io.moraine.cli.catalogs;

import io.moraine.cli.command.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.jspecify.annotations.Nullable;

/** Opens Iceberg's JDBC catalog, which is also PyIceberg's SQL catalog. */
final class JdbcCatalogs {
  /** One database can hold several catalogs, and an engine names its own in its settings' keys. */
  private static final String NAME = "catalog-name";

  private static final String SQLITE = "jdbc:sqlite:";

  private JdbcCatalogs() {}

  static OtherCatalog open(
      String url, Map<String, String> settings, Map<String, String> io, Catalogs.Use use) {
    Optional<List<String>> names =
        use != Catalogs.Use.WRITE && lacksFile(url)
            ? Optional.empty()
            : catalogNames(url, settings);
    if (names.isEmpty() && use == Catalogs.Use.READ) {
      throw new Failure(
          "OTHER_CATALOG",
          Catalogs.label(url)
              + " holds no Iceberg catalog: "
              + (lacksFile(url) ? "there is no such file" : "it has no table iceberg_tables"),
          "Check the database, and the schema that the connection starts in.");
    }
    String name = chooseName(settings.get(NAME), names.orElse(List.of()), use);
    Map<String, String> properties = new HashMap<>(settings);
    // Only new tables would go there, and none is created through this client.
    properties.putIfAbsent(CatalogProperties.WAREHOUSE_LOCATION, "unused");
    properties.put("jdbc.init-catalog-tables", String.valueOf(names.isEmpty()));
    if (names.isEmpty()) {
      properties.put("jdbc.schema-version", "V1");
    } else if (use != Catalogs.Use.WRITE) {
      // Asking for the schema that has views would alter the source's database.
      properties.remove("jdbc.schema-version");
    }
    if (names.isEmpty() && use == Catalogs.Use.REHEARSE) {
      // An empty catalog in memory answers as the new one would.
      properties.put(CatalogProperties.URI, SQLITE + ":memory:");
      properties.put(CatalogProperties.CLIENT_POOL_SIZE, "1");
    }
    var catalog = new JdbcCatalog();
    catalog.initialize(name, properties);
    return new ServedCatalog(Catalogs.label(url) + " (" + name + ")", catalog, io);
  }

  /** SQLite's driver would create it. */
  private static boolean lacksFile(String url) {
    return url.startsWith(SQLITE)
        && !Files.isRegularFile(
            Path.of(
                url.substring(SQLITE.length())
                    .replaceFirst("^file:", "")
                    .replaceFirst("\\?.*", "")));
  }

  private static String chooseName(@Nullable String given, List<String> found, Catalogs.Use use) {
    if (given != null && (use != Catalogs.Use.READ || found.contains(given))) {
      return given;
    }
    if (given == null && found.size() == 1) {
      return found.get(0);
    }
    throw Failure.usage(
        found.isEmpty()
            ? "The database holds no catalog yet"
            : (given == null
                    ? "The database holds several catalogs: "
                    : "The database has no catalog " + given + ", only ")
                + String.join(", ", found),
        "Give the name that its engines use for it: --property " + NAME + "=NAME");
  }

  /** Empty if the database lacks the catalog's tables. */
  private static Optional<List<String>> catalogNames(String url, Map<String, String> settings) {
    Properties login = new Properties();
    settings.forEach(
        (key, value) -> {
          if (key.startsWith(JdbcCatalog.PROPERTY_PREFIX)) {
            login.put(key.substring(JdbcCatalog.PROPERTY_PREFIX.length()), value);
          }
        });
    requireDriver(url);
    try (Connection connection = DriverManager.getConnection(url, login);
        Statement statement = connection.createStatement()) {
      if (!hasTable(connection, "iceberg_tables") && !hasTable(connection, "ICEBERG_TABLES")) {
        return Optional.empty();
      }
      List<String> names = new ArrayList<>();
      try (ResultSet rows =
          statement.executeQuery(
              "SELECT catalog_name FROM iceberg_tables UNION SELECT catalog_name FROM"
                  + " iceberg_namespace_properties ORDER BY 1")) {
        while (rows.next()) {
          names.add(rows.getString(1));
        }
      }
      return Optional.of(names);
    } catch (SQLException e) {
      throw Catalogs.unreachable(url, e);
    }
  }

  private static boolean hasTable(Connection connection, String name) throws SQLException {
    try (ResultSet tables = connection.getMetaData().getTables(null, null, name, null)) {
      return tables.next();
    }
  }

  private static void requireDriver(String url) {
    try {
      DriverManager.getDriver(url);
    } catch (SQLException e) {
      throw new Failure(
          "OTHER_CATALOG",
          "No JDBC driver takes " + Catalogs.label(url),
          "PostgreSQL and SQLite are built in. Name another driver's jar in MORAINE_CLASSPATH.");
    }
  }
}
