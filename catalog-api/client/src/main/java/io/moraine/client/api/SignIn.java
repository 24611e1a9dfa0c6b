package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * How to sign in to a server.
 *
 * @param clientId the provider's public client for the command line and browsers
 * @param scope the scopes to ask the provider for, with spaces between them
 */
public record SignIn(
    AuthMode mode, @Nullable String issuer, @Nullable String clientId, @Nullable String scope) {}
