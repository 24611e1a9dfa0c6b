package io.moraine.core.write;

import org.jspecify.annotations.Nullable;

/**
 * Where a write goes, and on whose behalf.
 *
 * @param message replaces the generated commit message
 * @param createsNamespaces whether a new table gets the namespaces that it lacks, in its own commit
 */
public record WriteContext(
    String revision,
    Caller caller,
    @Nullable String message,
    @Nullable IdempotencyKey key,
    boolean createsNamespaces) {
  public static WriteContext of(String revision, Caller caller) {
    return new WriteContext(revision, caller, null, null, false);
  }
}
