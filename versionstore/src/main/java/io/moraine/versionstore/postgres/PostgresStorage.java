package io.moraine.versionstore.postgres;

import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.storage.Expectation;
import io.moraine.versionstore.storage.KeyValue;
import io.moraine.versionstore.storage.Snapshot;
import io.moraine.versionstore.storage.Space;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.Write;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Records in one table of a PostgreSQL database, which any number of processes use at once. */
public final class PostgresStorage implements Storage {
  public static final String TABLE = "version_store";

  private static final String CREATE_TABLE =
      """
      create table version_store (
        space int not null,
        head bytea not null,
        digest bytea not null,
        tail bytea not null,
        value bytea not null,
        primary key (space, head, digest)
      ) with (autovacuum_vacuum_scale_factor = 0.01, toast_tuple_target = 8160)
      """;

  private static final String GET =
      "select head, value from version_store where space = ? and head = ? and digest = ?";

  private static final String SCAN =
      """
      select head || tail, value from version_store
      where space = ? and head between ? and ? and head || tail >= ?
      order by head, tail limit ?
      """;

  /**
   * A holder that stalls is cut off, and nobody waits long for one. Turns' locks are 2 modulo 4.
   */
  private static final String TAKE_TURN =
      """
      set local lock_timeout = '2s';
      set local idle_in_transaction_session_timeout = '5s';
      select pg_advisory_xact_lock('version_store'::regclass::oid::int, ?)
      """;

  private final Pool pool;
  private final Set<PostgresSnapshot> snapshots = ConcurrentHashMap.newKeySet();

  /** A turn holds one connection while its work needs another. */
  private final Semaphore turns;

  /** Connects when it is first used, to a database in which {@link #install} has run. */
  public PostgresStorage(PostgresUrl url, int maxConnections) {
    pool = new Pool(url, maxConnections);
    turns = new Semaphore(maxConnections / 2);
  }

  /** Makes an empty store in the connection's schema, as part of its transaction. */
  public static void install(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(CREATE_TABLE);
      statement.execute(Publication.FUNCTION);
    }
  }

  /** Undoes {@link #install}, and so deletes every record. */
  public static void uninstall(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("drop table " + TABLE + "; drop function " + Publication.FUNCTION_NAME);
    }
  }

  @Override
  public @Nullable Bytes get(Space space, Bytes key) {
    StoredKey stored = StoredKey.of(key);
    List<KeyValue> found =
        pool.read(
            connection -> {
              try (PreparedStatement query = connection.prepareStatement(GET)) {
                query.setInt(1, space.code());
                query.setBytes(2, stored.head().array());
                query.setBytes(3, stored.digest().array());
                return recordsOf(query);
              }
            });
    return found.isEmpty() ? null : found.get(0).value();
  }

  @Override
  public List<KeyValue> scan(Space space, Bytes prefix, Bytes from, int limit) {
    Bytes start = from.compareTo(prefix) > 0 ? from : prefix;
    List<KeyValue> found =
        pool.read(
            connection -> {
              try (PreparedStatement query = connection.prepareStatement(SCAN)) {
                query.setInt(1, space.code());
                query.setBytes(2, StoredKey.of(start).head().array());
                query.setBytes(3, StoredKey.of(prefix).lastHeadBelow().array());
                query.setBytes(4, start.array());
                query.setInt(5, limit);
                return recordsOf(query);
              }
            });
    return found.stream().takeWhile(record -> record.key().startsWith(prefix)).toList();
  }

  static List<KeyValue> recordsOf(PreparedStatement query) throws SQLException {
    List<KeyValue> found = new ArrayList<>();
    try (ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        found.add(new KeyValue(Bytes.wrap(rows.getBytes(1)), Bytes.wrap(rows.getBytes(2))));
      }
    }
    return found;
  }

  @Override
  public boolean publish(List<Expectation> expectations, List<Write> writes) {
    return pool.write(new Publication(expectations, writes)::applyOn);
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public void inTurn(Space space, Bytes key, Runnable work) {
    if (!turns.tryAcquire()) {
      work.run();
      return;
    }
    try {
      Connection turn = pool.borrow();
      try {
        take(turn, (Publication.hash(space, key) & ~3) | 2);
        work.run();
      } finally {
        release(turn);
      }
    } finally {
      turns.release();
    }
  }

  private static void take(Connection turn, int lock) {
    try (PreparedStatement statement = turn.prepareStatement(TAKE_TURN)) {
      turn.setAutoCommit(false);
      statement.setInt(1, lock);
      statement.execute();
    } catch (SQLException e) {
      // The work is right without its turn, and will itself report a database that is gone.
    }
  }

  private static void release(Connection turn) {
    try (turn) {
      turn.rollback();
    } catch (SQLException e) {
      // The lock went with the connection. The work's outcome stands, and must not be hidden.
    }
  }

  @Override
  public Snapshot snapshot() {
    try {
      PostgresSnapshot snapshot = new PostgresSnapshot(pool, snapshots::remove);
      snapshots.add(snapshot);
      return snapshot;
    } catch (SQLException e) {
      throw pool.failure(e);
    }
  }

  @Override
  public void close() {
    pool.close();
    snapshots.forEach(PostgresSnapshot::close);
  }
}
