package io.moraine.versionstore.graph;

import io.moraine.versionstore.encoding.Bytes;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What one commit did to one table. A table's changes form a history of their own, so a merge can
 * tell which of them a branch has absorbed, and a table's log never visits other tables' commits.
 *
 * @param predecessors the target's version first, then the source's for a merge
 * @param origin for a pick or revert, the change that it repeats or undoes
 * @param value the table after the change, in the catalog's encoding
 */
public record Change(
    UUID id,
    Kind kind,
    List<UUID> predecessors,
    @Nullable UUID origin,
    Bytes value,
    Omitted omitted) {

  /** How a change came about. The codes are stored. */
  public enum Kind {
    /** Something new, done to its one predecessor or to nothing. */
    EDIT(0),
    /** All changes of both predecessors, and nothing of its own. */
    MERGE(1),
    /** A conflict settled for the first predecessor. */
    OURS(2),
    /** A conflict settled for the second predecessor. */
    THEIRS(3),
    /** Its origin, done again. */
    PICK(4),
    /** Its origin, undone. */
    REVERT(5);

    private final int code;

    Kind(int code) {
      this.code = code;
    }

    int code() {
      return code;
    }
  }

  /**
   * Changes that a merge absorbed without applying them.
   *
   * @param compactions left out because they conflicted
   * @param repeats the target had them already, as a pick or as the origin of one
   */
  public record Omitted(List<UUID> compactions, List<UUID> repeats) {
    public static final Omitted NONE = new Omitted(List.of(), List.of());
  }

  public Change {
    predecessors = List.copyOf(predecessors);
  }
}
