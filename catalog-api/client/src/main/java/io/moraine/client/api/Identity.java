package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who the server takes the caller for.
 *
 * @param principal absent on a server without authentication
 * @param roles those that it was given, and a user's groups
 * @param grants its own and its roles'
 */
public record Identity(
    boolean administrator,
    @Nullable String principal,
    @Nullable PrincipalKind kind,
    List<String> roles,
    List<Grant> grants) {}
