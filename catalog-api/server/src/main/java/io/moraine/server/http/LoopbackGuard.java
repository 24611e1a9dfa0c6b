package io.moraine.server.http;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.startup.ServerSettings;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.regex.Pattern;
import org.jboss.logging.Logger;

/**
 * Keeps web pages from using the browser of someone who runs a server without authentication:
 * directly, which shows in {@code Origin}, or by rebinding their DNS name, which shows in {@code
 * Host}.
 */
@Singleton
public final class LoopbackGuard {
  static final int PRIORITY = 10_000;
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|\\[::1]");

  /** Goes by the text alone, so that nothing is looked up. */
  public static boolean isLoopbackName(String host) {
    return LOOPBACK.matcher(host).matches();
  }

  void register(@Observes Filters filters, ServerSettings settings) {
    // A page cannot make a browser add a bearer token, so with authentication it gains nothing.
    if (!settings.auth().isOn()) {
      filters.register(LoopbackGuard::check, PRIORITY);
    } else if (!settings.auth().hasTls()
        && !isLoopbackName(settings.host())
        && !settings.host().equals("::1")) {
      Logger.getLogger(LoopbackGuard.class)
          .warnf(
              "Listening on %s without TLS: anyone on the way can read tokens. Give --tls-cert and"
                  + " --tls-key, unless a proxy ends TLS",
              settings.host());
    }
  }

  private static void check(RoutingContext context) {
    HttpServerRequest request = context.request();
    HostAndPort authority = request.authority();
    String origin = request.getHeader("Origin");
    if (authority == null || !isLoopbackName(authority.host())) {
      ErrorReplies.send(
          context,
          new CatalogException(
                  ErrorCode.FOREIGN_ORIGIN, "The Host header does not name this machine")
              .withHint("Use localhost or 127.0.0.1 in the URL."));
    } else if (origin != null
        && !origin.equalsIgnoreCase(
            (request.isSSL() ? "https://" : "http://")
                + authority.host()
                + (authority.port() < 0 ? "" : ":" + authority.port()))) {
      ErrorReplies.send(
          context,
          new CatalogException(
              ErrorCode.FOREIGN_ORIGIN, "Requests from other sites' pages are refused"));

    } else {
      context.next();
    }
  }
}
