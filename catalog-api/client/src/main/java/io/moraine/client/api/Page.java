package io.moraine.client.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list.
 *
 * @param nextPageToken absent on the last page
 */
public record Page<T>(List<T> items, @Nullable String nextPageToken) {}
