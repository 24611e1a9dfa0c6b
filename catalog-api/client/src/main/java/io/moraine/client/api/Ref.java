package io.moraine.client.api;

import java.time.Instant;

/** A branch or tag, and the commit that it points to. */
public record Ref(String name, RefType type, String commit, Instant updatedAt) {}
