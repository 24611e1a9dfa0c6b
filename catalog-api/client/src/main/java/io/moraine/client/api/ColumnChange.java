package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/** One field id before and after. An absent side means that it was added or dropped. */
public record ColumnChange(@Nullable Column before, @Nullable Column after) {}
