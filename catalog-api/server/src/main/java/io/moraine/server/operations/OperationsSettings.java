package io.moraine.server.operations;

import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;

/** The settings for logs, metrics and overload. */
public record OperationsSettings() {
  private static final int MAX_THREADS = 10_000;

  /** Runs before Quarkus starts. */
  public void configureQuarkus(Limits limits) {
    // Writers wait on worker threads. Readers must still find one when a branch's queue is full.
    long threads = 100 + 2L * limits.of(Limit.BRANCH_QUEUE);
    System.setProperty(
        "quarkus.thread-pool.max-threads", String.valueOf(Math.min(threads, MAX_THREADS)));
  }
}
