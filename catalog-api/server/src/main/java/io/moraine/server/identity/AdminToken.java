package io.moraine.server.identity;

import org.jspecify.annotations.Nullable;

/**
 * What a start does about the administrator's token.
 *
 * @param given the secret to use; without one the server makes one
 * @param isReset whether it also replaces the tokens of a catalog that already has principals
 */
public record AdminToken(@Nullable String given, boolean isReset) {
  static final String VARIABLE = "MORAINE_ADMIN_TOKEN";

  private static final int MIN_CHARS = 32;
  private static final int MIN_DIFFERENT_CHARS = 10;

  /** A secret is kept as a plain hash, which protects only one that cannot be guessed. */
  static boolean isStrong(String secret) {
    // A dot would make it look like another kind of token, and a colon splits a credential.
    return secret.matches("[A-Za-z0-9_~+/=-]{%d,512}".formatted(MIN_CHARS))
        && secret.chars().distinct().count() >= MIN_DIFFERENT_CHARS
        && (secret + secret).indexOf(secret, 1) == secret.length();
  }

  @Override
  public String toString() {
    return "AdminToken[isReset=%s]".formatted(isReset);
  }
}
