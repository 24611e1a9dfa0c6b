package io.moraine.server.records;

import io.moraine.core.error.CatalogException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Where the relational records live: an H2 file in the data folder, or PostgreSQL. */
public abstract class Database {
  Database() {}

  public abstract int schemaVersion();

  /** A connection outside the entities' pool. */
  public abstract Connection connect() throws SQLException;

  /**
   * A connection that sees every table as it is now, until it is rolled back or closed, and holds
   * up no writer. Null while nothing has ever been written.
   */
  public abstract @Nullable Connection snapshot() throws SQLException;

  /** For {@link RecordsDriver}. It holds no password. */
  public abstract String url();

  /** Puts all that has been committed on disk. */
  public abstract void sync();

  public abstract CatalogException failure(Exception thrown);

  abstract boolean exists();

  abstract void createIfAbsent();

  /** What the database said, without the frameworks' wrappings. */
  static Throwable causeOf(Exception thrown) {
    Throwable cause = thrown;
    while (cause.getCause() != null && !(cause instanceof SQLException)) {
      cause = cause.getCause();
    }
    return cause;
  }
}
