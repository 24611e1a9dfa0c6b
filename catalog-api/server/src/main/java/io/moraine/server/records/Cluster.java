package io.moraine.server.records;

import io.moraine.server.startup.DatabaseSettings;
import io.moraine.server.startup.ServerSettings;
import io.quarkus.hibernate.orm.panache.Panache;
import jakarta.annotation.PreDestroy;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The servers that share this catalog: which are alive, and which one leads. The leader runs the
 * schedules and delivers the webhooks. Leases run out by the database's clock, so the servers' own
 * need not agree. A server with a data folder is alone, and always leads.
 */
@Singleton
public final class Cluster {
  /** The term of a server that does not lead. */
  public static final long NO_TERM = 0;

  private static final Logger LOG = Logger.getLogger(Cluster.class);
  private static final String LEADER = "leader";
  private static final int RENEWALS_PER_LEASE = 8;

  private static final String RENEW =
      """
      update moraine_leases set expires = clock_timestamp() + ? * interval '1 ms'
      where name = ? and holder = ? and expires > clock_timestamp()
      """;

  private static final String TAKE =
      """
      insert into moraine_leases as lease (expires, name, holder)
      values (clock_timestamp() + ? * interval '1 ms', ?, ?)
      on conflict (name) do update set expires = excluded.expires, holder = excluded.holder
      where lease.expires <= clock_timestamp()
      """;

  private final Database database;
  private final Records records;
  private final @Nullable Duration lease;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "moraine-leases"));

  private volatile String process = UUID.randomUUID().toString();
  private volatile Term term = new Term(NO_TERM, 0);

  // Guarded by this. The connection is outside the pools, so that a busy server still renews in
  // time.
  private @Nullable Connection connection;
  private boolean isFailing;

  /** It ends here no later than in the database, as it is counted from before the request. */
  private record Term(long number, long endNanos) {
    long current() {
      return endNanos - System.nanoTime() > 0 ? number : NO_TERM;
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A renewal handles its own failures.
  Cluster(Database database, Records records, ServerSettings settings) {
    this.database = database;
    this.records = records;
    DatabaseSettings shared = settings.database();
    lease = shared == null ? null : shared.lease();
    if (lease != null) {
      long millis = lease.toMillis();
      renew(millis);
      long pause = millis / RENEWALS_PER_LEASE;
      thread.scheduleWithFixedDelay(() -> renew(millis), pause, pause, TimeUnit.MILLISECONDS);
    }
  }

  /** Whether there may be other servers. */
  public boolean isShared() {
    return lease != null;
  }

  /** This server's name. Once the others have taken it for dead, it goes on under a new one. */
  public String process() {
    return process;
  }

  public Set<String> liveProcesses() {
    if (!isShared()) {
      return Set.of(process);
    }
    List<?> holders =
        records.read(
            () ->
                Panache.getEntityManager()
                    .createNativeQuery(
                        "select holder from moraine_leases where name = holder and expires > now()")
                    .getResultList(),
            List.of());
    return holders.stream().map(String::valueOf).collect(Collectors.toUnmodifiableSet());
  }

  /**
   * The same number for as long as this server leads without a break, and else {@link #NO_TERM}.
   */
  public long term() {
    return isShared() ? term.current() : 1;
  }

  private synchronized void renew(long leaseMillis) {
    if (thread.isShutdown()) {
      return;
    }
    try {
      Connection open = connection == null ? database.connect() : connection;
      connection = open;
      open.setNetworkTimeout(Runnable::run, (int) leaseMillis);
      if (!update(open, RENEW, leaseMillis, process, process)) {
        String successor = UUID.randomUUID().toString();
        update(open, "delete from moraine_leases where name = holder and expires <= now()");
        update(open, TAKE, leaseMillis, successor, successor);
        process = successor;
      }
      long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(leaseMillis);
      if (update(open, RENEW, leaseMillis, LEADER, process)) {
        term = new Term(term.current() == NO_TERM ? term.number + 1 : term.number, end);
      } else if (update(open, TAKE, leaseMillis, LEADER, process)) {
        term = new Term(term.number + 1, end);
      } else {
        term = new Term(term.number, System.nanoTime());
      }
      isFailing = false;
    } catch (SQLException | RuntimeException e) {
      if (!isFailing) {
        LOG.warn("This server's lease was not renewed. " + database.failure(e).getMessage());
      }
      isFailing = true;
      disconnect();
    }
  }

  /** Another server takes over at once, and need not wait for the leases to run out. */
  @PreDestroy
  synchronized void leave() {
    thread.shutdown();
    term = new Term(NO_TERM, 0);
    try {
      if (connection != null) {
        update(connection, "delete from moraine_leases where holder = ?", process);
      }
    } catch (SQLException e) {
      LOG.debug("The leases will run out", e);
    }
    disconnect();
  }

  private void disconnect() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      LOG.debug("A broken connection did not close", e);
    }
    connection = null;
  }

  private static boolean update(Connection connection, String sql, Object... arguments)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < arguments.length; i++) {
        statement.setObject(i + 1, arguments[i]);
      }
      return statement.executeUpdate() > 0;
    }
  }
}
