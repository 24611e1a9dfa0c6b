package io.moraine.versionstore.postgres;

import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalConnectionFactoryConfigurationSupplier;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import io.moraine.versionstore.storage.StorageException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** The store's connections. A broken one is replaced, so a restart of PostgreSQL needs no care. */
final class Pool implements AutoCloseable {
  private static final Duration WAIT = Duration.ofSeconds(10);
  private static final Duration TRUSTED_WHILE_IDLE = Duration.ofSeconds(1);
  private static final int VALIDATION_SECONDS = 2;

  /**
   * Connections that a restart broke fail at once. One that failed slowly is not worth another
   * wait.
   */
  private static final Duration RETRIES_END = Duration.ofSeconds(2);

  /** Statistics lag behind a young table, and a plan that reads all of it would be cached. */
  private static final String INDEX_PLANS =
      "set enable_seqscan = off; set enable_bitmapscan = off; set enable_sort = off; set jit = off";

  private final PostgresUrl url;
  private final AgroalDataSource connections;
  private volatile boolean isClosed;

  interface Call<T> {
    T on(Connection connection) throws SQLException;
  }

  Pool(PostgresUrl url, int size) {
    this.url = url;
    var settings = new AgroalDataSourceConfigurationSupplier();
    settings
        .connectionPoolConfiguration()
        .maxSize(size)
        .acquisitionTimeout(WAIT)
        .reapTimeout(Duration.ofMinutes(5))
        .idleValidationTimeout(TRUSTED_WHILE_IDLE)
        .connectionValidator(ConnectionValidator.defaultValidatorWithTimeout(VALIDATION_SECONDS))
        .exceptionSorter(Pool::endsConnection)
        .connectionFactoryConfiguration(factory());
    try {
      connections = AgroalDataSource.from(settings);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  private AgroalConnectionFactoryConfigurationSupplier factory() {
    var factory =
        new AgroalConnectionFactoryConfigurationSupplier()
            .connectionProviderClass(org.postgresql.Driver.class)
            .jdbcUrl(url.toString())
            .initialSql(PostgresUrl.SESSION + ";" + INDEX_PLANS);
    url.parameters()
        .forEach(
            (name, value) -> {
              switch (name) {
                case "user" -> factory.principal(new NamePrincipal(value));
                case "password" -> factory.credential(new SimplePassword(value));
                default -> factory.jdbcProperty(name, value);
              }
            });
    return factory;
  }

  /** A connection for many reads in a row, which holds no place in the pool. */
  Connection connectApart() throws SQLException {
    checkOpen();
    Connection connection = url.connect();
    try (Statement statement = connection.createStatement()) {
      statement.execute(INDEX_PLANS);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  Connection borrow() {
    checkOpen();
    try {
      return connections.getConnection();
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** For a call that changes nothing, and so can be made again on another connection. */
  <T> T read(Call<T> call) {
    long start = System.nanoTime();
    while (true) {
      try (Connection connection = borrow()) {
        return call.on(connection);
      } catch (SQLException e) {
        if (!endsConnection(e) || System.nanoTime() - start > RETRIES_END.toNanos()) {
          throw failure(e);
        }
        connections.flush(AgroalDataSource.FlushMode.IDLE);
      }
    }
  }

  /** Never made again: had the first try landed, a second would see its effect as a conflict. */
  <T> T write(Call<T> call) {
    try (Connection connection = borrow()) {
      return call.on(connection);
    } catch (SQLException e) {
      throw new StorageException(
          "A write to the database %s failed, and may or may not have happened: %s"
              .formatted(url, PostgresUrl.reasonOf(e)),
          e);
    }
  }

  StorageException failure(SQLException cause) {
    return new StorageException(
        "Cannot use the database %s: %s".formatted(url, PostgresUrl.reasonOf(cause)), cause);
  }

  /** The connection broke, the server is going down, or it has ended an idle transaction. */
  private static boolean endsConnection(SQLException failure) {
    return String.valueOf(failure.getSQLState()).matches("08...|57P..|25P03");
  }

  private void checkOpen() {
    if (isClosed) {
      throw new StorageException("The version store is closed", null);
    }
  }

  @Override
  public synchronized void close() {
    if (!isClosed) {
      isClosed = true;
      connections.close();
    }
  }
}
