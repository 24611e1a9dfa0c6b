package io.moraine.server.identity;

import io.moraine.client.api.AuthMode;
import io.moraine.server.startup.SettingSources;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The server's flags for who may connect, and how. */
@Command
@SuppressWarnings("UnusedVariable")
public final class AuthOptions {
  private static final long DEFAULT_ACCESS_TOKEN_SECONDS = 3600;
  private static final long DEFAULT_AUDIT_EVENTS_KEPT = 100_000;

  @Option(
      names = "--auth",
      paramLabel = "MODE",
      description = "none, token, or oidc, which takes Moraine's own tokens too (default: none).")
  private @Nullable String auth;

  @Option(
      names = "--reset-admin-token",
      description =
          "Make the principal admin an administrator again, and replace its tokens with"
              + " MORAINE_ADMIN_TOKEN or a new one.")
  private boolean resetAdminToken;

  @Option(
      names = "--access-token-seconds",
      paramLabel = "N",
      description = "How long a token from the OAuth exchange lasts (default: 3600).")
  private @Nullable String accessTokenSeconds;

  @Option(
      names = "--keep-audit-events",
      paramLabel = "N",
      description = "How many events of each kind the audit log keeps (default: 100000).")
  private @Nullable String keepAuditEvents;

  public AuthSettings resolve(SettingSources sources) {
    AuthMode mode = mode(sources);
    return new AuthSettings(
        mode,
        adminToken(sources, mode),
        Duration.ofSeconds(
            sources.number("access-token-seconds", 1, 86_400).orElse(DEFAULT_ACCESS_TOKEN_SECONDS)),
        sources
            .number("keep-audit-events", 1, 10_000_000)
            .orElse(DEFAULT_AUDIT_EVENTS_KEPT)
            .intValue());
  }

  private static AuthMode mode(SettingSources sources) {
    String mode = sources.text("auth").orElse("none");
    if (!mode.matches("none|token|oidc")) {
      throw sources.wrong(
          "%s must be none, token or oidc, not '%s'".formatted(sources.origin("auth"), mode));
    }
    return AuthMode.valueOf(mode.toUpperCase(Locale.ROOT));
  }

  private static AdminToken adminToken(SettingSources sources, AuthMode mode) {
    boolean isReset = sources.flag("reset-admin-token");
    if (mode == AuthMode.NONE) {
      if (isReset) {
        throw sources.wrong(sources.origin("reset-admin-token") + " needs --auth token or oidc");
      }
      return new AdminToken(null, false);
    }
    // There is no such flag, since `ps` would show it.
    Optional<String> given = sources.text("admin-token").map(String::strip);
    if (given.isPresent() && !AdminToken.isStrong(given.get())) {
      throw sources.wrong(
          AdminToken.VARIABLE
              + " must be 32 or more random letters, digits or any of _~+/=-, as from `openssl rand"
              + " -hex 32`");
    }
    return new AdminToken(given.orElse(null), isReset);
  }
}
