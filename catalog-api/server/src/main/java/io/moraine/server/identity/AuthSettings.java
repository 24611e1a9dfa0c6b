package io.moraine.server.identity;

import io.moraine.client.api.AuthMode;
import io.moraine.client.api.SignIn;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings for who may connect, and how.
 *
 * @param auditEventsKept of each kind
 */
public record AuthSettings(
    AuthMode mode,
    boolean isModeGiven,
    AdminToken adminToken,
    Duration accessTokenLifetime,
    int auditEventsKept,
    @Nullable OidcSettings oidc,
    @Nullable TlsSettings tls) {
  public boolean isOn() {
    return mode != AuthMode.NONE;
  }

  public boolean hasTls() {
    return tls != null;
  }

  public SignIn signIn() {
    return oidc == null
        ? new SignIn(mode, null, null, null)
        : new SignIn(mode, oidc.issuer(), oidc.clientId(), oidc.scope());
  }

  public void configureQuarkus() {
    if (oidc != null) {
      oidc.configureQuarkus();
    }
    if (tls != null) {
      tls.configureQuarkus();
    }
  }
}
