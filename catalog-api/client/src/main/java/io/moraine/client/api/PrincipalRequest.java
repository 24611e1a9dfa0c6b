package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Creates a principal.
 *
 * @param kind a service when absent. Users are also created by their first request
 */
public record PrincipalRequest(String name, @Nullable PrincipalKind kind) {}
