package io.moraine.server.identity;

import io.moraine.client.api.PrincipalKind;
import io.moraine.core.access.Grant;
import io.moraine.server.startup.ServerSettings;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.jboss.logging.Logger;

/**
 * Makes the principal {@code admin} at a catalog's first start with authentication, or on request.
 */
@Singleton
final class FirstAdministrator {
  private static final Logger LOG = Logger.getLogger(FirstAdministrator.class);
  private static final String NAME = "admin";

  private enum Outcome {
    INSTALLED,
    KEPT,
    GIVEN_IS_UNKNOWN
  }

  private final AuthSettings settings;
  private final IdentityChanges changes;

  FirstAdministrator(ServerSettings settings, IdentityChanges changes) {
    this.settings = settings.auth();
    this.changes = changes;
  }

  void start(@Observes StartupEvent event) {
    if (!settings.isOn()) {
      return;
    }
    String given = settings.adminToken().given();
    String secret = given == null ? Secrets.create() : given;
    // Changes take turns, so of two servers that start together only one finds no principal.
    Outcome outcome = changes.apply(() -> settle(secret));
    if (outcome == Outcome.INSTALLED && given == null) {
      System.out.println("The token of the principal admin is shown only this once: " + secret);
    } else if (outcome == Outcome.GIVEN_IS_UNKNOWN) {
      LOG.warn(
          AdminToken.VARIABLE
              + " is ignored: only the first start reads it, and one with --reset-admin-token");
    }
    if (settings.adminToken().isReset()) {
      LOG.warn(
          "The tokens of admin were replaced. Remove --reset-admin-token before the next start");
    }
  }

  private Outcome settle(String secret) {
    if (PrincipalRow.count() == 0 || settings.adminToken().isReset()) {
      install(secret);
      return Outcome.INSTALLED;
    }
    return settings.adminToken().given() != null
            && TokenRow.withProof(Secrets.proofOf(secret)).isEmpty()
        ? Outcome.GIVEN_IS_UNKNOWN
        : Outcome.KEPT;
  }

  private void install(String secret) {
    Origin origin = Origin.ofCatalog();
    Optional<PrincipalRow> existing = PrincipalRow.like(NAME);
    if (existing
        .filter(row -> row.kind == PrincipalKind.SERVICE && row.name.equals(NAME))
        .isEmpty()) {
      // A user may have taken the name after the first administrator was removed.
      existing.ifPresent(PrincipalRow::delete);
      PrincipalRow.getEntityManager().flush();
      PrincipalRow.of(NAME, PrincipalKind.SERVICE, origin.author(), origin.time())
          .persistAndFlush();
    }
    if (GrantRow.<GrantRow>list("principal", NAME).stream()
        .noneMatch(row -> row.grant().equals(Grant.EVERYTHING))) {
      GrantRow grant = GrantRow.of(Grant.EVERYTHING, origin.author(), origin.time());
      grant.principal = NAME;
      grant.persist();
    }
    TokenRow token = TokenRow.of(NAME, secret, origin.author(), origin.time());
    TokenRow.delete("principal = ?1 or verifier = ?2", NAME, token.verifier);
    token.description = "Made by a start of the server";
    token.persist();
    changes.record(
        origin,
        settings.adminToken().isReset() ? "admin.reset" : "admin.create",
        "token %d of admin, with %s".formatted(token.id, Grant.EVERYTHING));
  }
}
