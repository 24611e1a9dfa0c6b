package io.moraine.versionstore.postgres;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.Snapshot;
import io.moraine.versionstore.storage.Space;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;

/** A repeatable-read transaction on a connection of its own. */
final class PostgresSnapshot implements Snapshot {
  /** Its reader may wait for a slow client between two reads. */
  private static final String BEGIN =
      """
      set transaction isolation level repeatable read, read only;
      set local idle_in_transaction_session_timeout = '30min';
      select from version_store limit 0
      """;

  private static final String PAGE =
      """
      select head || tail, value from (
        select *, sum(length(head) + length(tail) + length(value))
          over (order by head, tail rows between unbounded preceding and 1 preceding) as before
        from (
          select head, tail, value from version_store
          where space = ? and head >= ? and head || tail >= ? order by head, tail limit 1000) as page
        ) as summed
      where before is null or before < ? order by head, tail
      """;

  private final Pool pool;
  private final Connection connection;
  private final Consumer<PostgresSnapshot> onClose;

  PostgresSnapshot(Pool pool, Consumer<PostgresSnapshot> onClose) throws SQLException {
    this.pool = pool;
    this.onClose = onClose;
    connection = pool.connectApart();
    try (Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      statement.execute(BEGIN);
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public List<KeyValue> read(Space space, Bytes from, int targetBytes) {
    try (PreparedStatement query = connection.prepareStatement(PAGE)) {
      query.setInt(1, space.code());
      query.setBytes(2, StoredKey.of(from).head().array());
      query.setBytes(3, from.array());
      query.setInt(4, targetBytes);
      return PostgresStorage.recordsOf(query);
    } catch (SQLException e) {
      throw pool.failure(e);
    }
  }

  @Override
  public void close() {
    onClose.accept(this);
    try {
      connection.close();
    } catch (SQLException e) {
      throw pool.failure(e);
    }
  }
}
