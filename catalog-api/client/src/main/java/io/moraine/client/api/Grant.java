package io.moraine.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A privilege of either a principal or a role.
 *
 * @param refs a name, or a glob in which {@code *} matches anything
 * @param namespace it holds there and at any depth below; the whole catalog when absent
 */
public record Grant(
    long id,
    @Nullable String principal,
    @Nullable String role,
    Privilege privilege,
    String refs,
    @Nullable String namespace,
    String author,
    Instant time) {}
