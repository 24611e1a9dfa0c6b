package io.moraine.format.expire;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Which snapshots may go: those that are old enough, and not among the newest.
 *
 * @param olderThan replaces the table's {@code history.expire.max-snapshot-age-ms}
 * @param keep replaces the table's {@code history.expire.min-snapshots-to-keep}
 */
public record ExpireOptions(@Nullable Duration olderThan, @Nullable Integer keep, boolean dryRun) {
  public static final ExpireOptions DEFAULT = new ExpireOptions(null, null, false);

  public ExpireOptions {
    if (olderThan != null && olderThan.isNegative()) {
      throw new IllegalArgumentException("The age of the snapshots to expire cannot be negative");
    } else if (keep != null && keep < 1) {
      throw new IllegalArgumentException("At least 1 snapshot must be kept, not " + keep);
    }
  }
}
