package io.moraine.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a branch will be deleted.
 *
 * @param at the time, unless the branch moves before
 * @param latest the time that no move puts off
 * @param whenIdle how long it may go without a move, such as {@code 7d}
 * @param rule the policy's branch pattern; absent for a lifetime that was set on the branch
 */
public record Expiry(
    Instant at, @Nullable Instant latest, @Nullable String whenIdle, @Nullable String rule) {}
