package io.moraine.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a branch is to be deleted: at a time or after a duration, when it is idle, or whichever of
 * the two comes first.
 *
 * @param expiresAt ISO 8601; UTC without an offset
 * @param expiresIn a duration from now, such as {@code 7d}
 * @param expiresWhenIdle a duration in which the branch has not moved
 */
public record Lifetime(
    @Nullable String expiresAt, @Nullable String expiresIn, @Nullable String expiresWhenIdle) {

  public static Lifetime until(Instant time) {
    return new Lifetime(time.toString(), null, null);
  }

  public static Lifetime of(String duration) {
    return new Lifetime(null, duration, null);
  }

  public static Lifetime untilIdleFor(String duration) {
    return new Lifetime(null, null, duration);
  }

  public Lifetime orUntilIdleFor(String duration) {
    return new Lifetime(expiresAt, expiresIn, duration);
  }
}
