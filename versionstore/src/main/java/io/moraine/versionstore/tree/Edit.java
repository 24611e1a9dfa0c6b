package io.moraine.versionstore.tree;

import io.moraine.versionstore.encoding.Bytes;
import org.jspecify.annotations.Nullable;

/** Sets a key of a tree, or removes it when the value is null. */
public record Edit(Bytes key, @Nullable Bytes value) {}
