package io.moraine.server.startup;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Holds back the JVM's end, after SIGTERM or Ctrl-C, until this is closed. Otherwise the process
 * would end as soon as Quarkus has stopped, in the middle of closing the store.
 */
final class Shutdown implements AutoCloseable {
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private volatile boolean begun;
  private volatile Duration extraTime = Duration.ZERO;

  private Shutdown() {}

  static Shutdown delayedFor(Duration limit) {
    Shutdown shutdown = new Shutdown();
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> shutdown.await(limit), "moraine-shutdown"));
    return shutdown;
  }

  /** Adds to the limit. */
  void allowMore(Duration time) {
    extraTime = time;
  }

  boolean hasBegun() {
    return begun;
  }

  private void await(Duration limit) {
    begun = true;
    closed.completeOnTimeout(false, limit.plus(extraTime).toMillis(), TimeUnit.MILLISECONDS).join();
  }

  @Override
  public void close() {
    closed.complete(true);
  }
}
