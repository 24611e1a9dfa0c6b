package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Creates a token.
 *
 * @param expiresIn a duration such as {@code 30d}, or {@code never}; 90 days when absent
 */
public record TokenRequest(
    String principal, @Nullable String expiresIn, @Nullable String description) {
  public static TokenRequest of(String principal) {
    return new TokenRequest(principal, null, null);
  }
}
