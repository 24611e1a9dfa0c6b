package io.moraine.format.merge;

import java.util.List;
import java.util.UUID;
import org.apache.iceberg.TableMetadata;

/** How the merge of one table ended. */
public sealed interface TableResult {

  /**
   * The merged table, yet to be written.
   *
   * @param replayedSnapshots how many new snapshots were written; the source's own were not reused
   * @param skipped the source's compactions that were left out
   */
  record Merged(
      TableMetadata metadata, int replayedSnapshots, List<UUID> skipped, List<String> warnings)
      implements TableResult {}

  /** The source has nothing that changes the target, such as only an expiry. */
  record Unchanged(List<UUID> skipped, List<String> warnings) implements TableResult {}

  /** One conflict for each rule that was broken. */
  record Conflicted(List<TableConflict> conflicts) implements TableResult {}
}
