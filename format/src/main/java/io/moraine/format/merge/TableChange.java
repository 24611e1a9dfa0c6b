package io.moraine.format.merge;

import java.util.UUID;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What one catalog commit did to a table.
 *
 * @param isInverse whether this stands for undoing a commit, so that {@code after} is the older
 */
public record TableChange(UUID id, Version before, Version after, boolean isInverse) {

  /**
   * A version of a table. Its file is opened only if the side's head has forgotten the snapshot.
   */
  public record Version(@Nullable Long snapshotId, Supplier<TableMetadata> metadata) {}
}
