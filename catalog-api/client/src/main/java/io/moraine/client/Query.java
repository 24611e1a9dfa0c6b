package io.moraine.client;

import io.moraine.client.api.ApiHeaders;
import io.moraine.client.api.PageRequest;
import org.jspecify.annotations.Nullable;

/** A route under {@code /api/v1} with its query parameters. */
final class Query {
  private final StringBuilder text;
  private char separator = '?';

  Query(String route) {
    text = new StringBuilder(route);
  }

  /** Adds a parameter, unless its value is null. */
  Query with(String name, @Nullable Object value) {
    if (value != null) {
      text.append(separator).append(name).append('=').append(ApiHeaders.encode(value.toString()));
      separator = '&';
    }
    return this;
  }

  Query with(PageRequest page) {
    return with("limit", page.limit()).with("pageToken", page.pageToken());
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
