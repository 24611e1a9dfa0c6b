package io.moraine.format.folder;

import java.time.ZoneId;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The choices of an import.
 *
 * @param partitionTypes types as users spell them, by column, in place of inferred ones
 * @param zone that of partition values which name none
 */
public record ImportRequest(
    Map<String, String> partitionTypes, @Nullable ZoneId zone, Set<Flag> flags) {

  /** Each is the option of the same name. */
  public enum Flag {
    DRY_RUN,
    SKIP_UNREADABLE,
    /** Keeps the rows of files that are gone, where the table has rewritten them. */
    FORGET_MISSING
  }

  boolean has(Flag flag) {
    return flags.contains(flag);
  }
}
