package io.moraine.format.merge;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A reason why two versions of a table cannot be combined.
 *
 * @param message names the partition, file or column
 * @param ours the target's change that is involved, where it is a single one
 */
public record TableConflict(Rule rule, String message, @Nullable UUID ours, @Nullable UUID theirs) {
  public static TableConflict of(Rule rule, String message) {
    return new TableConflict(rule, message, null, null);
  }
}
