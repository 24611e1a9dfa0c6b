package io.moraine.versionstore.storage;

import io.moraine.versionstore.encoding.Bytes;
import org.jspecify.annotations.Nullable;

/** A record must hold this value, or be absent when the value is null. */
public record Expectation(Space space, Bytes key, @Nullable Bytes value) {}
