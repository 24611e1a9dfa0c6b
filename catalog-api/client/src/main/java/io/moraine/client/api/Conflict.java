package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * A reason why a merge cannot go on.
 *
 * @param rule stable, such as {@code name-taken}
 * @param ours the target's commit that is involved
 * @param theirs the source's commit that is involved
 * @param hint the ways out
 */
public record Conflict(
    String kind,
    String name,
    String rule,
    String message,
    @Nullable Commit ours,
    @Nullable Commit theirs,
    String hint) {}
