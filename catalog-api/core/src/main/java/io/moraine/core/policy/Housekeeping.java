package io.moraine.core.policy;

import io.moraine.core.gc.GcOptions;
import io.moraine.core.gc.Retention;
import io.moraine.core.revision.Glob;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a policy says of old data and old branches. None of it protects a branch.
 *
 * @param grace how long garbage collection keeps an unused file
 */
public record Housekeeping(
    Retention retention, Duration grace, List<Lifespan> lifespans, List<Routine> routines) {
  static final Housekeeping NONE =
      new Housekeeping(Retention.DEFAULT, GcOptions.DEFAULT_GRACE, List.of(), List.of());

  private static final Duration SHORT = Duration.ofDays(1);

  /**
   * How long the branches of one pattern live. It has at least one of the two times.
   *
   * @param after counted from the branch's creation
   * @param whenIdle counted from its last move
   */
  public record Lifespan(Glob branches, @Nullable Duration after, @Nullable Duration whenIdle) {}

  /** Empty unless the grace period is shorter than a slow write can take. */
  public static Optional<String> graceWarning(Duration grace) {
    return Optional.of(grace)
        .filter(time -> time.compareTo(SHORT) < 0)
        .map(
            time ->
                "With a grace period of %s, a write that takes longer can lose its files"
                    .formatted(Durations.text(time)));
  }

  /** Whether a job that an earlier policy's routine started would do the same under this one. */
  public boolean stillWants(Routine routine, Housekeeping earlier) {
    boolean isKept = routines.stream().anyMatch(mine -> mine.id().equals(routine.id()));
    return isKept
        && (!(routine instanceof Routine.Gc)
            || (retention.equals(earlier.retention) && grace.equals(earlier.grace)));
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    graceWarning(grace).ifPresent(warnings::add);
    // Whoever writes 6m for six months should hear of it before the first run.
    if (retention.byDefault().compareTo(SHORT) < 0) {
      warnings.add(
          "Garbage collection keeps less than a day of history: %s"
              .formatted(Durations.text(retention.byDefault())));
    }
    return warnings;
  }
}
