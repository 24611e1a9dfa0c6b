package io.moraine.server.storage;

import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The settings for how engines reach the storage.
 *
 * @param modes those that are on, the preferred first
 * @param role present if credentials are vended
 * @param lifetime of vended credentials
 */
public record StorageAccessSettings(
    List<Delegation> modes, Optional<String> role, Optional<URI> stsEndpoint, Duration lifetime) {}
