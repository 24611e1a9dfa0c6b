package io.moraine.cli.command;

import org.jspecify.annotations.Nullable;

/** Where a login is renewed and ended. */
public record OidcProvider(
    String clientId, String tokenEndpoint, @Nullable String revocationEndpoint) {}
