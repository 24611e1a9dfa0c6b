package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a merge does with one namespace, table or view.
 *
 * @param action {@code added}, {@code taken} (only the source changed it), {@code replayed} (the
 *     source's snapshots on top of the target's), {@code combined} (both changed it, and no
 *     snapshot needed a replay), {@code dropped}, {@code reverted}, {@code restored}, {@code ours}
 *     or {@code theirs}
 * @param previousName its name on the target, when the merge renames it
 * @param discarded with {@code ours} and {@code theirs}: the commits whose changes to it are lost,
 *     the newest first, at most 20 of {@code discardedCount}
 */
public record MergedEntry(
    String kind,
    String name,
    String action,
    @Nullable String previousName,
    List<Commit> discarded,
    int discardedCount) {}
