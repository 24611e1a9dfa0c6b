package io.moraine.core.ref;

import static java.util.Objects.requireNonNull;

import io.moraine.core.policy.Durations;
import io.moraine.core.revision.Glob;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * When a branch will be deleted.
 *
 * @param at the time, unless the branch moves before
 * @param latest the time that no move puts off
 * @param rule the policy's pattern; null for a lifetime that was set on the branch
 */
public record Expiry(
    Instant at, @Nullable Instant latest, @Nullable Duration whenIdle, @Nullable Glob rule) {

  /** At least one of the two bounds is given. */
  static Expiry of(
      @Nullable Instant latest,
      @Nullable Duration whenIdle,
      long activeMillis,
      @Nullable Glob rule) {
    Instant idle = whenIdle == null ? null : Instant.ofEpochMilli(activeMillis).plus(whenIdle);
    Instant at = idle == null || (latest != null && latest.isBefore(idle)) ? latest : idle;
    return new Expiry(requireNonNull(at), latest, whenIdle, rule);
  }

  /** For the reflog. */
  String reason() {
    String why =
        whenIdle == null || at.equals(latest)
            ? "its lifetime ended at " + at.truncatedTo(ChronoUnit.SECONDS)
            : "it was idle for " + Durations.text(whenIdle);
    return rule == null ? why : "%s, by the policy's rule for %s".formatted(why, rule);
  }
}
