package io.moraine.server.identity;

import io.moraine.client.api.Identity;
import io.moraine.core.access.Access;
import io.moraine.core.error.CatalogException;
import io.moraine.server.http.Callers;
import io.vertx.ext.web.RoutingContext;
import java.util.List;

/** The principal behind a request to the routes of identity. */
public final class Actor {
  private final SignedIn signedIn;
  private final Origin origin;

  private Actor(SignedIn signedIn, Origin origin) {
    this.signedIn = signedIn;
    this.origin = origin;
  }

  /** Without authentication it refuses, or anyone could plant a token for later. */
  public static Actor of(RoutingContext http) {
    SignedIn signedIn =
        SignedIn.of(http)
            .orElseThrow(
                () ->
                    CatalogException.invalid(
                            "This server runs without authentication, so it has no principals,"
                                + " tokens, grants or audit log")
                        .withHint("Start it with --auth token or --auth oidc."));
    return new Actor(signedIn, Origin.of(http));
  }

  public static Actor administrator(RoutingContext http) {
    Actor actor = of(http);
    actor.access().requireAdministrator();
    return actor;
  }

  public static Identity identityOf(RoutingContext http) {
    return SignedIn.of(http)
        .map(SignedIn::identity)
        .orElseGet(
            () ->
                new Identity(
                    Callers.accessOf(http).isAdministrator(), null, null, List.of(), List.of()));
  }

  Access access() {
    return signedIn.access();
  }

  String name() {
    return signedIn.name();
  }

  SignedIn signedIn() {
    return signedIn;
  }

  Origin origin() {
    return origin;
  }
}
