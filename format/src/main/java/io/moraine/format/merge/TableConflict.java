package io.moraine.format.merge;

import io.moraine.format.storage.LocationRefusedException;
import io.moraine.format.storage.WarehouseException;
import java.util.Optional;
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

  /** The conflict for a file that is gone or out of bounds; empty if the storage itself failed. */
  public static Optional<TableConflict> ofUnreadable(WarehouseException failure) {
    return failure.isMissingFile() || failure.getCause() instanceof LocationRefusedException
        ? Optional.of(of(Rule.UNREADABLE, String.valueOf(failure.getMessage())))
        : Optional.empty();
  }
}
