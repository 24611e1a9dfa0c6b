package io.moraine.client.api;

import java.time.Instant;
import java.util.List;

/**
 * A service or a user.
 *
 * @param roles those that it was given; a user's groups are not among them
 */
public record Principal(
    String name, PrincipalKind kind, List<String> roles, String author, Instant time) {}
