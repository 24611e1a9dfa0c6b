package io.moraine.server.records;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.versionstore.postgres.PostgresUrl;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** The relational records in PostgreSQL, once {@link PostgresCatalog} has prepared it. */
public final class PostgresDatabase extends Database {
  private final PostgresUrl url;
  private final int schemaVersion;

  PostgresDatabase(PostgresUrl url, int schemaVersion) {
    this.url = url;
    this.schemaVersion = schemaVersion;
  }

  @Override
  public int schemaVersion() {
    return schemaVersion;
  }

  @Override
  public Connection connect() throws SQLException {
    return url.connect();
  }

  @Override
  public Connection snapshot() throws SQLException {
    Connection connection = connect();
    try (Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      // Its reader may wait for a slow client. The transaction's first read fixes what it sees.
      statement.execute(
          """
          set transaction isolation level repeatable read, read only;
          set local idle_in_transaction_session_timeout = '30min';
          select count(*) from flyway_schema_history
          """);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public String url() {
    return RecordsDriver.standInFor(url);
  }

  /** A commit is on disk when it returns. */
  @Override
  public void sync() {}

  @Override
  public CatalogException failure(Exception thrown) {
    return failure(url, thrown);
  }

  static CatalogException failure(PostgresUrl url, Exception thrown) {
    Throwable cause = causeOf(thrown);
    String reason =
        cause instanceof SQLException refusal
            ? PostgresUrl.reasonOf(refusal)
            : String.valueOf(cause.getMessage()).split("\\R", 2)[0];
    return new CatalogException(
            ErrorCode.STORAGE_FAILURE, "Cannot use the database %s: %s".formatted(url, reason))
        .withHint(
            "See that PostgreSQL runs, and that --database names its primary, with a user who may"
                + " create tables. MORAINE_DATABASE_PASSWORD gives the password.");
  }

  @Override
  boolean exists() {
    return true;
  }

  @Override
  void createIfAbsent() {}
}
