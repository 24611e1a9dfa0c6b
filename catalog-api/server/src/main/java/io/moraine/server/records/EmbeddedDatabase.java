package io.moraine.server.records;

import static java.util.Objects.requireNonNull;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;

/**
 * The H2 file in a data folder. It is made when it is first written, so a server without
 * authentication, checks, jobs and webhooks runs neither H2 nor Flyway. H2 closes it with its last
 * connection.
 */
public final class EmbeddedDatabase extends Database {

  private static final String NAME = "records";
  private static final String UNFINISHED = "unfinished";

  private final Path folder;
  private final Migrations migrations;
  private volatile boolean exists;

  private EmbeddedDatabase(Path folder, Migrations migrations) {
    this.folder = folder;
    this.migrations = migrations;
  }

  /** Checks the database in a folder, if there is one, and brings its schema up to date. */
  public static EmbeddedDatabase open(Path folder) {
    return open(folder, Migrations.BUILT_IN);
  }

  public static EmbeddedDatabase open(Path folder, Migrations migrations) {
    checkPath(folder);
    EmbeddedDatabase database = new EmbeddedDatabase(folder, migrations);
    if (Files.exists(database.file(NAME))) {
      int version = database.storedVersion();
      if (version > migrations.latest()) {
        throw CatalogException.invalid(
                "The database %s is from a newer Moraine: it has schema %d, and this version reads up to %d"
                    .formatted(database.file(NAME), version, migrations.latest()))
            .withHint("Upgrade Moraine. The database was not changed.");
      }
      if (version < migrations.latest()) {
        database.migrate();
      }
      database.exists = true;
    }
    return database;
  }

  /** Opens the database in a folder, and makes it now if there is none. */
  public static EmbeddedDatabase create(Path folder, Migrations migrations) {
    EmbeddedDatabase database = open(folder, migrations);
    database.createIfAbsent();
    return database;
  }

  public static void checkPath(Path folder) {
    if (folder.toString().contains(";")) {
      throw CatalogException.invalid(
              "Cannot keep a database in %s: H2 takes no path with a ';'".formatted(folder))
          .withHint("Choose another folder with --data.");
    }
  }

  @Override
  public int schemaVersion() {
    return migrations.latest();
  }

  @Override
  public Connection connect() throws SQLException {
    return RecordsDriver.connectEmbedded(url());
  }

  @Override
  public @Nullable Connection snapshot() throws SQLException {
    if (!exists) {
      return null;
    }
    Connection connection = connect();
    try (Statement statement = connection.createStatement()) {
      // Otherwise H2 gathers a whole result before it hands out the first row.
      statement.execute("set lazy_query_execution true");
      connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
      connection.setAutoCommit(false);
      // The transaction's first read fixes what it sees.
      statement.execute("select count(*) from flyway_schema_history");
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public String url() {
    return RecordsDriver.embeddedUrl(folder.resolve(NAME));
  }

  @Override
  boolean exists() {
    return exists;
  }

  @Override
  synchronized void createIfAbsent() {
    if (!exists) {
      migrate();
      exists = true;
    }
  }

  /** H2 acknowledges a commit before it has written it. This writes and syncs all so far. */
  @Override
  public void sync() {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute("checkpoint sync");
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private int storedVersion() {
    String url = RecordsDriver.h2Url(folder.resolve(NAME)) + ";ACCESS_MODE_DATA=r";
    try {
      // H2 would take an empty file for a new database, and fill it.
      if (Files.size(file(NAME)) == 0) {
        throw new IOException("the file is empty");
      }
      try (Connection connection = RecordsDriver.h2(url).getConnection();
          Statement statement = connection.createStatement();
          ResultSet row =
              statement.executeQuery(
                  "select max(cast(version as int)) from flyway_schema_history")) {
        return row.next() ? row.getInt(1) : 0;
      }
    } catch (IOException | SQLException e) {
      throw failure(e);
    }
  }

  /** H2 cannot roll a change of schema back, so a copy is migrated and then takes the name. */
  private void migrate() {
    try {
      Files.createDirectories(folder);
      // Webhooks' secrets are in it.
      var permissions = Files.getFileAttributeView(folder, PosixFileAttributeView.class);
      if (permissions != null) {
        permissions.setPermissions(PosixFilePermissions.fromString("rwx------"));
      }
      Files.deleteIfExists(file(UNFINISHED));
      if (Files.exists(file(NAME))) {
        Files.copy(file(NAME), file(UNFINISHED));
      }
      var copy = RecordsDriver.h2(RecordsDriver.h2Url(folder.resolve(UNFINISHED)));
      // This connection keeps the database open between Flyway's.
      try (Connection connection = copy.getConnection();
          Statement statement = connection.createStatement()) {
        migrations.flyway(copy).load().migrate();
        statement.execute("checkpoint sync");
      }
      Files.move(file(UNFINISHED), file(NAME), StandardCopyOption.ATOMIC_MOVE);
      for (Path changed : List.of(folder, requireNonNull(folder.getParent()))) {
        try (FileChannel entries = FileChannel.open(changed)) {
          entries.force(true);
        }
      }
    } catch (IOException | SQLException | FlywayException e) {
      throw failure(e);
    }
  }

  @Override
  public CatalogException failure(Exception thrown) {
    Throwable cause = causeOf(thrown);
    // H2 goes on with its own advice and the statement.
    String reason =
        String.valueOf(cause.getMessage()).split("\\R|; SQL statement|\\. Possible", 2)[0];
    return new CatalogException(
            ErrorCode.STORAGE_FAILURE,
            "Cannot use the database %s: %s".formatted(file(NAME), reason))
        .withHint(
            "See that the disk has room and can be written. If the file is damaged, restore it from"
                + " a copy, or move it away to start without principals, grants, the audit"
                + " log, check runs, jobs and webhooks.");
  }

  private Path file(String database) {
    return folder.resolve(database + ".mv.db");
  }
}
