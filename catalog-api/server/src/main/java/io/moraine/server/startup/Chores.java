package io.moraine.server.startup;

import io.moraine.core.Catalog;
import java.lang.management.ManagementFactory;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jboss.logging.Logger;

/** The server's small periodic work, on a thread of its own. */
final class Chores implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(Chores.class);
  private static final long TRIM_INTERVAL_SECONDS = 20;
  private static final long SWEEP_INTERVAL_MINUTES = 60;

  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "moraine-chores"));

  @SuppressWarnings("FutureReturnValueIgnored")
  Chores(Catalog catalog) {
    thread.scheduleWithFixedDelay(
        () -> sweepReceipts(catalog), 1, SWEEP_INTERVAL_MINUTES, TimeUnit.MINUTES);
    thread.scheduleWithFixedDelay(
        Chores::trimNativeHeap, TRIM_INTERVAL_SECONDS, TRIM_INTERVAL_SECONDS, TimeUnit.SECONDS);
  }

  private static void sweepReceipts(Catalog catalog) {
    try {
      catalog.receipts().removeExpired();
    } catch (RuntimeException e) {
      LOG.warn("Expired idempotency keys were not removed", e);
    }
  }

  /**
   * The C library keeps what RocksDB and the compiler have freed, hundreds of megabytes in time.
   * The JVM's flag for this would keep older releases of Java 17 from starting.
   */
  private static void trimNativeHeap() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(
              new ObjectName("com.sun.management:type=DiagnosticCommand"),
              "systemTrimNativeHeap",
              new Object[0],
              new String[0]);
    } catch (JMException e) {
      // Which also ends the schedule.
      throw new UnsupportedOperationException("This JVM cannot return freed memory", e);
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }
}
