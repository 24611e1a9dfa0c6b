package io.moraine.cli.command;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What {@code moraine login} keeps for one server. The Python package reads and renews it too.
 *
 * @param expiresAt in seconds since 1970; absent when only the server knows
 * @param caFile the absolute path of the certificates to trust
 */
public record Login(
    String token,
    @Nullable Long expiresAt,
    @Nullable String refreshToken,
    @Nullable OidcProvider provider,
    @Nullable String caFile) {
  public static Login of(String token) {
    return new Login(token, null, null, null, null);
  }

  public Login trusting(@Nullable String file) {
    return new Login(token, expiresAt, refreshToken, provider, file);
  }

  boolean endsWithin(Duration time) {
    return expiresAt != null && expiresAt <= Instant.now().plus(time).getEpochSecond();
  }

  @Override
  public String toString() {
    return "Login[expiresAt=%s]".formatted(expiresAt);
  }
}
