package io.moraine.cli;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import javax.net.ssl.SSLContext;

/**
 * Uses the time in which the command line is parsed for slow set-up that libraries do once. Only
 * what shares no static initializers with the rest may be here, or two threads could deadlock.
 */
final class Warmup {
  private Warmup() {}

  /** For a command that uses Iceberg's library. */
  static void start(String command) {
    // Iceberg's HTTP client needs both, even for a server that speaks no TLS.
    inBackground(
        () -> {
          SSLContext.getDefault();
          return Class.forName("org.apache.hc.client5.http.psl.PublicSuffixMatcherLoader")
              .getMethod("getDefault")
              .invoke(null);
        });
    if (command.equals("sql")) {
      inBackground(() -> Class.forName("org.duckdb.DuckDBDriver"));
    }
  }

  /** A failure is left for the command to meet and report. */
  private static void inBackground(Callable<?> work) {
    var thread = new Thread(new FutureTask<>(work), "warm-up");
    thread.setDaemon(true);
    thread.start();
  }
}
