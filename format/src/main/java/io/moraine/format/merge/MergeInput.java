package io.moraine.format.merge;

import java.util.List;
import org.apache.iceberg.TableMetadata;

/**
 * Two versions of a table, and how they came apart. Changes are listed oldest first.
 *
 * @param bases the versions from which the definitions are merged three-way
 * @param leftOut changes that the source's build on, and that the target neither has nor gets
 */
public record MergeInput(
    Purpose purpose,
    Side ours,
    Side theirs,
    List<TableMetadata> bases,
    List<TableChange> leftOut,
    Isolation isolation) {

  /** A side's current version, and the changes that only it has. */
  public record Side(TableMetadata head, List<TableChange> changes) {}

  /** What the combination is for. */
  public enum Purpose {
    MERGE,
    /** A pick that carries on a branch's own history, so writers' offsets stay. */
    REBASE,
    PICK,
    REVERT;

    boolean keepsOffsets() {
      return this == MERGE || this == REBASE;
    }
  }
}
