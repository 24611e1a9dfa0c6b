package io.moraine.client.api;

import org.jspecify.annotations.Nullable;

/**
 * Replaces the catalog's policy.
 *
 * @param expectedVersion refuse unless this is the current version
 */
public record PolicyRequest(
    String text,
    @Nullable String message,
    @Nullable Long expectedVersion,
    @Nullable Boolean dryRun) {

  public static PolicyRequest of(String text) {
    return new PolicyRequest(text, null, null, null);
  }
}
