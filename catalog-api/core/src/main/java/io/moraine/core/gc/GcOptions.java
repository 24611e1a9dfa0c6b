package io.moraine.core.gc;

import java.time.Duration;

/**
 * What a collection is to do.
 *
 * @param grace an unused file stays for this long after it was written, as its commit may be yet to
 *     come
 * @param takeOver makes this store the warehouse's owner first
 */
public record GcOptions(Retention retention, Duration grace, boolean dryRun, boolean takeOver) {
  public static final Duration DEFAULT_GRACE = Duration.ofDays(7);

  public GcOptions {
    if (grace.isNegative()) {
      throw new IllegalArgumentException("The grace period cannot be negative");
    }
  }

  /** The time that lies a span before another, or the start of all times. */
  static long before(long millis, Duration span) {
    return span.compareTo(Duration.ofMillis(millis)) >= 0 ? 0 : millis - span.toMillis();
  }
}
