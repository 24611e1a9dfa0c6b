package io.moraine.server.identity;

import io.moraine.core.access.Access;
import io.moraine.server.http.Callers;
import io.moraine.server.http.ErrorReplies;
import io.moraine.server.startup.ServerSettings;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets a request on to any route only with a valid token, and before its body is read. */
@Singleton
final class AuthFilter {
  /** After the filters that name a request and turn it away in a shutdown. */
  private static final int PRIORITY = 8_000;

  private static final Pattern OPEN =
      Pattern.compile(
          "/q/health(/(live|ready|started|well))?/?|/api/v1/sign-in|" + OAuthRoute.PATH);
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(\\S+) *");

  private final AuthSettings settings;
  private final Authenticator authenticator;
  private final OidcTokens oidcTokens;
  private final Users users;
  private final AuditHook audit;

  AuthFilter(
      ServerSettings settings,
      Authenticator authenticator,
      OidcTokens oidcTokens,
      Users users,
      AuditHook audit) {
    this.settings = settings.auth();
    this.authenticator = authenticator;
    this.oidcTokens = oidcTokens;
    this.users = users;
    this.audit = audit;
  }

  void register(@Observes Filters filters) {
    filters.register(settings.isOn() ? this::check : AuthFilter::admitAnyone, PRIORITY);
  }

  private static void admitAnyone(RoutingContext http) {
    Callers.admit(http, Access.ALL);
    http.next();
  }

  private void check(RoutingContext http) {
    audit.watch(http);
    if (OPEN.matcher(http.normalizedPath()).matches()) {
      http.next();
      return;
    }
    List<String> headers = http.request().headers().getAll("Authorization");
    Matcher bearer = BEARER.matcher(headers.size() == 1 ? headers.get(0) : "");
    if (!bearer.matches()) {
      ErrorReplies.send(
          http,
          Authenticator.refusal(
              headers.isEmpty()
                  ? "This server needs a token"
                  : "The request needs one Authorization header, of the form 'Bearer TOKEN'"));
      return;
    }
    http.request().pause();
    authenticate(http, bearer.group(1))
        .onComplete(
            signedIn -> {
              signedIn.attachTo(http);
              http.next();
            },
            failure -> ErrorReplies.sendFailure(http, failure));
  }

  private Future<SignedIn> authenticate(RoutingContext http, String token) {
    if (oidcTokens.isOne(token)) {
      Origin origin = Origin.of(http);
      return oidcTokens
          .verify(token, http.vertx().getOrCreateContext())
          .compose(
              user -> http.vertx().executeBlocking(() -> users.authenticate(user, origin), false));
    }
    return authenticator
        .recall(token)
        .map(Future::succeededFuture)
        .orElseGet(
            () -> http.vertx().executeBlocking(() -> authenticator.authenticate(token), false));
  }
}
