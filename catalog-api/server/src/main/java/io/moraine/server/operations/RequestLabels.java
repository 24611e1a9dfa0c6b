package io.moraine.server.operations;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.config.MeterFilter;
import io.quarkus.micrometer.runtime.binder.vertx.HttpRequestMetric;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Keeps what clients choose out of the labels of {@code http_server_requests_seconds}. Quarkus
 * would label a request that a filter refuses with its whole path, and so with the names in it.
 */
@Singleton
final class RequestLabels {
  private static final Set<String> METHODS =
      Set.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");
  private static final Pattern PATTERN = Pattern.compile(":[^}]*}");

  void register(@Observes Filters filters) {
    filters.register(RequestLabels::label, RequestIds.PRIORITY - 3);
  }

  @Produces
  @Singleton
  static MeterFilter knownMethods() {
    return MeterFilter.replaceTagValues(
        "method", method -> METHODS.contains(method) ? method : "OTHER");
  }

  /** A template's parameter may come with the pattern that it must match. */
  @Produces
  @Singleton
  static MeterFilter templatesWithoutPatterns() {
    return MeterFilter.replaceTagValues("uri", uri -> PATTERN.matcher(uri).replaceAll("}"));
  }

  /** Each event loop would register these, with a warning. The connections have another metric. */
  @Produces
  @Singleton
  static MeterFilter connectionsOnce() {
    return MeterFilter.deny(
        id ->
            id.getType() == Meter.Type.GAUGE && id.getName().startsWith("vertx.http.connections"));
  }

  /** The template of a resource, if the request reaches one, takes this label's place. */
  private static void label(RoutingContext context) {
    HttpRequestMetric metric = HttpRequestMetric.getRequestMetric(context);
    String path = context.request().path();
    // Quarkus measures nothing under /q/.
    if (metric != null && !path.startsWith("/q/")) {
      metric.setTemplatePath(path.equals("/api/v1/backup") ? path : "/other");
    }
    context.next();
  }
}
