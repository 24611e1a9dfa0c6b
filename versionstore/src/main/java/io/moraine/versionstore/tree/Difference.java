package io.moraine.versionstore.tree;

import io.moraine.versionstore.encoding.Bytes;
import org.jspecify.annotations.Nullable;

/** A key whose value differs between two trees; null where it is absent. */
public record Difference(Bytes key, @Nullable Bytes before, @Nullable Bytes after) {}
