package io.moraine.server.identity;

import io.moraine.client.MoraineClient;
import io.moraine.client.api.AuthMode;
import io.moraine.server.http.LoopbackGuard;
import io.moraine.server.startup.SettingSources;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The flags of {@code --auth oidc}. */
@Command
@SuppressWarnings("UnusedVariable")
final class OidcOptions {
  private static final String DEFAULT_SCOPE = "openid profile offline_access";

  @Option(
      names = "--oidc-issuer",
      paramLabel = "URL",
      description = "The provider's issuer, exactly as its tokens have it.")
  private @Nullable String issuer;

  @Option(
      names = "--oidc-audience",
      paramLabel = "TEXT",
      description = "The audience that its tokens must have.")
  private @Nullable String audience;

  @Option(
      names = "--oidc-client-id",
      paramLabel = "ID",
      description = "Its public client, for `moraine login`.")
  private @Nullable String clientId;

  @Option(
      names = "--oidc-scope",
      paramLabel = "SCOPES",
      description = "What `moraine login` asks it for (default: " + DEFAULT_SCOPE + ").")
  private @Nullable String scope;

  @Option(
      names = "--oidc-name-claim",
      paramLabel = "CLAIM",
      description = "The claim that names a user (default: preferred_username).")
  private @Nullable String nameClaim;

  @Option(
      names = "--oidc-groups-claim",
      paramLabel = "CLAIM",
      description = "The claim whose values become roles (default: groups).")
  private @Nullable String groupsClaim;

  @Option(
      names = "--oidc-ca",
      paramLabel = "FILE",
      description = "PEM certificates to trust for the provider.")
  private @Nullable String ca;

  @Nullable OidcSettings resolve(SettingSources sources, AuthMode mode) {
    if (mode != AuthMode.OIDC) {
      // Whoever gives an issuer believes the server to be closed.
      if (mode == AuthMode.NONE && sources.text("oidc-issuer").isPresent()) {
        throw sources.wrong(sources.origin("oidc-issuer") + " needs --auth oidc");
      }
      return null;
    }
    String issuerUrl = required(sources, "oidc-issuer");
    if (!isSafeIssuer(issuerUrl)) {
      throw sources.wrong(
          sources.origin("oidc-issuer")
              + " must be an https URL without a user or a query; http is only for loopback");
    }
    Optional<Path> caFile = sources.path("oidc-ca").map(Path::toAbsolutePath);
    caFile.ifPresent(file -> TlsSettings.certificates(sources.origin("oidc-ca"), file));
    return new OidcSettings(
        issuerUrl,
        required(sources, "oidc-audience"),
        sources.text("oidc-client-id").orElse(null),
        sources.text("oidc-scope").orElse(DEFAULT_SCOPE),
        sources.text("oidc-name-claim").orElse("preferred_username"),
        sources.text("oidc-groups-claim").orElse("groups"),
        caFile.orElse(null));
  }

  private static String required(SettingSources sources, String name) {
    return sources.text(name).orElseThrow(() -> sources.wrong("--auth oidc needs --" + name));
  }

  /** Whoever can answer in the provider's place can sign in as anyone. */
  private static boolean isSafeIssuer(String text) {
    try {
      URI url = new URI(text);
      MoraineClient.checkUrl(url);
      return url.getScheme().equals("https") || LoopbackGuard.isLoopbackName(url.getHost());
    } catch (URISyntaxException | IllegalArgumentException e) {
      return false;
    }
  }
}
