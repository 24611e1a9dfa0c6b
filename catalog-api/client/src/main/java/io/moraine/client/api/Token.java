package io.moraine.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A secret of a service principal.
 *
 * @param expiresAt absent if it never expires
 * @param secret only in the reply that creates the token
 */
public record Token(
    long id,
    String principal,
    @Nullable String description,
    String author,
    Instant time,
    @Nullable Instant expiresAt,
    @Nullable String secret) {
  /** Leaves out the secret. */
  @Override
  public String toString() {
    return "Token[%s of %s]".formatted(id, principal);
  }
}
