package io.moraine.server.operations;

import java.time.Duration;

/**
 * The settings for logs, overload and shutdown.
 *
 * @param shutdownDelay how long a server that was told to stop goes on serving, though not ready
 * @param shutdownTimeout how long running requests have after that
 */
public record OperationsSettings(
    LogSettings logs, Capacity capacity, Duration shutdownDelay, Duration shutdownTimeout) {
  /** Runs before Quarkus starts. */
  public void configureQuarkus() {
    logs.configureQuarkus();
    capacity.configureQuarkus();
    // ShutdownGuard has waited for the requests by then. This is for the last probes.
    System.setProperty("quarkus.shutdown.timeout", "1s");
  }
}
