package io.moraine.versionstore.storage;

import io.moraine.versionstore.encoding.Bytes;
import org.jspecify.annotations.Nullable;

/** Sets a record, or deletes it when the value is null. */
public record Write(Space space, Bytes key, @Nullable Bytes value) {}
