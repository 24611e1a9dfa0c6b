package io.moraine.core.merge;

import io.moraine.core.entry.EntryKind;
import io.moraine.core.entry.Name;
import io.moraine.format.merge.Rule;
import io.moraine.versionstore.encoding.Hash;
import org.jspecify.annotations.Nullable;

/**
 * A reason why a merge cannot go on.
 *
 * @param ours the target's commit that is involved
 * @param theirs the source's commit that is involved
 * @param hint the ways out
 */
public record MergeConflict(
    EntryKind kind,
    Name name,
    Rule rule,
    String message,
    @Nullable Hash ours,
    @Nullable Hash theirs,
    String hint) {}
