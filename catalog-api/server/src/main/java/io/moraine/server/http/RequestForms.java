package io.moraine.server.http;

import io.moraine.core.error.CatalogException;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;

/** Keeps from the router the URLs and headers that it would misread or fail on. */
@Singleton
final class RequestForms {
  void register(@Observes Filters filters) {
    filters.register(RequestForms::check, LoopbackGuard.PRIORITY - 1);
  }

  private static void check(RoutingContext context) {
    HttpServerRequest request = context.request();
    if (!PercentEncoding.isValid(request.uri())) {
      ErrorReplies.send(context, CatalogException.invalid("The URL is not percent-encoded UTF-8"));
    } else if (request.path().contains("/;")) {
      // The router drops what follows a semicolon, and would take the rest for another route.
      ErrorReplies.send(
          context, CatalogException.invalid("Write ';' at the start of a name as %3B"));
    } else {
      String path = context.normalizedPath();
      if (path.startsWith("/api/") || path.startsWith("/iceberg/")) {
        // Both APIs speak JSON only, so there is nothing to negotiate.
        request
            .headers()
            .set("Accept", MediaType.APPLICATION_JSON)
            .set("Content-Type", MediaType.APPLICATION_JSON);
      }
      context.next();
    }
  }
}
