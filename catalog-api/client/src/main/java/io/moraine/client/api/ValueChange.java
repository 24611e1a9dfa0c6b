package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/** One named value before and after. An absent side means that it was not set. */
public record ValueChange(String name, @Nullable String before, @Nullable String after) {}
