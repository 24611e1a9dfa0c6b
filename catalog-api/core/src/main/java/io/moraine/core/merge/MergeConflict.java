package io.moraine.core.merge;

import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.versionstore.encoding.Hash;
import org.jspecify.annotations.Nullable;

/**
 * A reason why a merge cannot go on.
 *
 * @param rule stable, such as {@code name-taken}
 * @param ours the target's commit that is involved
 * @param theirs the source's commit that is involved
 */
public record MergeConflict(
    EntryKind kind,
    Name name,
    String rule,
    String message,
    @Nullable Hash ours,
    @Nullable Hash theirs,
    String hint) {}
