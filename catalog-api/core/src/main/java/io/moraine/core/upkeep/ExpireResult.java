package io.moraine.core.upkeep;

import io.moraine.versionstore.encoding.Hash;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an expiry did, or in a dry run would do.
 *
 * @param commit null if there was nothing to do, or in a dry run
 * @param notes why snapshots were kept
 */
public record ExpireResult(
    @Nullable Hash commit, long expiredSnapshots, long keptSnapshots, List<String> notes) {
  public ExpireResult {
    notes = List.copyOf(notes);
  }
}
