package io.moraine.core.merge;

import io.moraine.core.entry.Name;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What to merge, and how.
 *
 * @param resolutions by name, the side whose whole version to keep
 */
public record MergeOptions(
    String source,
    @Nullable String expectedSource,
    @Nullable String expectedTarget,
    Map<Name, MergeSide> resolutions) {
  public static MergeOptions of(String source) {
    return new MergeOptions(source, null, null, Map.of());
  }
}
