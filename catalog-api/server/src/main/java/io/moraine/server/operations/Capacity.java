package io.moraine.server.operations;

import java.time.Duration;

/**
 * What one server takes on at a time.
 *
 * @param memoryBytes for the bodies and replies of all requests together
 * @param transferTime what a client may take to send a body, or to read a reply
 */
public record Capacity(int requests, long memoryBytes, Duration transferTime, int connections) {
  /** For scrapes, and for Quarkus's own tasks. */
  private static final int SPARE_THREADS = 32;

  void configureQuarkus() {
    // Every admitted request finds a thread, so nothing piles up in the pool's queue.
    System.setProperty("quarkus.thread-pool.max-threads", String.valueOf(requests + SPARE_THREADS));
    System.setProperty("quarkus.http.limits.max-connections", String.valueOf(connections));
    // This is the time between two reads. Admission's limit on the whole body comes first.
    System.setProperty("quarkus.http.read-timeout", (transferTime.toSeconds() + 1) + "s");
  }
}
