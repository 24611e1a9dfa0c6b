package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Brings back a deleted branch or tag, at the commit that it last had.
 *
 * @param type refuse unless it was of this type
 */
public record RestoreRefRequest(String name, @Nullable RefType type) {}
