package io.moraine.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A branch or tag, and the commit that it points to.
 *
 * @param expiry absent unless it is a branch with a lifetime
 */
public record Ref(
    String name, RefType type, String commit, Instant updatedAt, @Nullable Expiry expiry) {}
