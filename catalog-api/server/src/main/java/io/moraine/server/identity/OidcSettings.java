package io.moraine.server.identity;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The OIDC provider whose access tokens the server takes.
 *
 * @param ca the certificates to trust for it, in place of the Java runtime's
 */
public record OidcSettings(
    String issuer,
    String audience,
    @Nullable String clientId,
    String scope,
    String nameClaim,
    String groupsClaim,
    @Nullable Path ca) {
  /** Without these, the extension is off and calls nothing. */
  void configureQuarkus() {
    QuarkusProperties.set("quarkus.oidc.tenant-enabled", "true");
    QuarkusProperties.set("quarkus.oidc.auth-server-url", issuer);
    QuarkusProperties.set("quarkus.oidc.token.issuer", issuer);
    QuarkusProperties.set("quarkus.oidc.token.audience", audience);
    if (ca != null) {
      QuarkusProperties.set("quarkus.tls.provider.trust-store.pem.certs", ca.toString());
      QuarkusProperties.set("quarkus.oidc.tls.tls-configuration-name", "provider");
    }
  }
}
