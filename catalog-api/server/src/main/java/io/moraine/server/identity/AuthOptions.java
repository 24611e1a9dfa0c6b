package io.moraine.server.identity;

import io.moraine.client.api.AuthMode;
import io.moraine.server.startup.SettingSources;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

  @Mixin private OidcOptions oidc = new OidcOptions();

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "A PEM certificate chain. With it the port speaks TLS only.")
  private @Nullable String tlsCert;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its PEM private key.")
  private @Nullable String tlsKey;

  public AuthSettings resolve(SettingSources sources) {
    AuthMode mode = mode(sources);
    return new AuthSettings(
        mode,
        sources.text("auth").isPresent(),
        adminToken(sources, mode),
        Duration.ofSeconds(
            sources.number("access-token-seconds", 1, 86_400).orElse(DEFAULT_ACCESS_TOKEN_SECONDS)),
        sources
            .number("keep-audit-events", 1, 10_000_000)
            .orElse(DEFAULT_AUDIT_EVENTS_KEPT)
            .intValue(),
        oidc.resolve(sources, mode),
        tls(sources));
  }

  private static @Nullable TlsSettings tls(SettingSources sources) {
    Optional<Path> certificate = sources.path("tls-cert").map(Path::toAbsolutePath);
    Optional<Path> key = sources.path("tls-key").map(Path::toAbsolutePath);
    if (certificate.isPresent() != key.isPresent()) {
      throw sources.wrong("--tls-cert and --tls-key go together");
    }
    return certificate.map(file -> TlsSettings.checked(file, key.orElseThrow())).orElse(null);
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
