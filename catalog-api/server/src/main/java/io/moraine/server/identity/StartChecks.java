package io.moraine.server.identity;

import io.moraine.server.records.Records;
import io.moraine.server.startup.ServerSettings;
import io.quarkus.runtime.PreventFurtherStepsException;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import org.jboss.logging.Logger;

/** Catches settings that leave a catalog more open than its operator thinks, before it listens. */
@Singleton
final class StartChecks {
  void check(@Observes @Priority(1) StartupEvent event, ServerSettings server, Records records) {
    AuthSettings settings = server.auth();
    if (!settings.isModeGiven() && records.read(() -> PrincipalRow.count() > 0, false)) {
      System.err.println(
          "error: This catalog has principals, and without --auth it would be open to all");
      System.err.println("hint: Give --auth token or --auth oidc, or --auth none if you mean it.");
      // Quarkus ends with this exit code, and prints no stack trace.
      throw new PreventFurtherStepsException(1);
    }
    OidcSettings oidc = settings.oidc();
    if (oidc != null && oidc.audience().equals(oidc.clientId())) {
      Logger.getLogger(StartChecks.class)
          .warn(
              "--oidc-audience is the client's id, so its ID tokens may pass for access tokens."
                  + " Give the server an audience of its own");
    }
  }
}
