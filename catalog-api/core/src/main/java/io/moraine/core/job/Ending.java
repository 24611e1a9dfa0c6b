package io.moraine.core.job;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a job ended.
 *
 * @param failure present if it failed
 */
public record Ending(Kind kind, @Nullable Throwable failure) {
  /** A job that finishes in spite of being told to stop has succeeded. */
  public enum Kind {
    SUCCEEDED,
    FAILED,
    CANCELLED,
    /** The runner was closed, or its server has lost the job. */
    INTERRUPTED
  }

  public boolean ranOutOfMemory() {
    return isCausedBy(failure, OutOfMemoryError.class);
  }

  /** Worker threads and Parquet's readers wrap what they catch. */
  static boolean isCausedBy(@Nullable Throwable thrown, Class<? extends Throwable> type) {
    int maxCauses = 50;
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(maxCauses)
        .anyMatch(type::isInstance);
  }
}
