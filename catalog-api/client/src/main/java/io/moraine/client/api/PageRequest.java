package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/** Which page of a list to fetch. */
public record PageRequest(int limit, @Nullable String pageToken) {
  public static PageRequest first(int limit) {
    return new PageRequest(limit, null);
  }

  public PageRequest withPageToken(String token) {
    return new PageRequest(limit, token);
  }
}
