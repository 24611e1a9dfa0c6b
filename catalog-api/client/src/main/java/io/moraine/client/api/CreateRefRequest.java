package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Creates a branch or tag.
 *
 * @param from a revision; the default branch when absent
 * @param lifetime only for a branch
 */
public record CreateRefRequest(
    String name, RefType type, @Nullable String from, @Nullable Lifetime lifetime) {}
