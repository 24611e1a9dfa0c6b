package io.moraine.server.identity;

import io.moraine.client.api.ApiHeaders;
import io.moraine.client.api.AuditKind;
import io.moraine.client.api.Job;
import io.moraine.client.api.Policy;
import io.moraine.client.api.Webhook;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.http.Callers;
import io.moraine.server.http.ErrorReplies;
import io.vertx.ext.web.RoutingContext;
import jakarta.inject.Singleton;
import jakarta.ws.rs.container.ContainerResponseContext;
import java.util.Map;
import java.util.Optional;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;

/** Records refusals, overrides and other packages' administration, by looking at each reply. */
@Singleton
public final class AuditHook {
  private static final String SUBJECT = AuditHook.class.getName();
  private static final Map<String, String> ADMINISTRATION =
      Map.of(
          "POST /api/v1/policies", "policy.apply",
          "POST /api/v1/webhooks", "webhook.add",
          "DELETE /api/v1/webhooks", "webhook.remove",
          "POST /api/v1/jobs/gc", "gc.start",
          "POST /api/v1/jobs/verify", "verify.start",
          "POST /api/v1/job-cancellations", "job.cancel",
          "GET /api/v1/backup", "backup.start");

  private final AuditLog log;

  AuditHook(AuditLog log) {
    this.log = log;
  }

  void watch(RoutingContext http) {
    http.addHeadersEndHandler(ignored -> record(http));
  }

  /** A request's body may hold a secret, so what it was about is taken from its reply. */
  @ServerResponseFilter
  public void noteSubject(ContainerResponseContext reply, RoutingContext http) {
    Object entity = reply.getEntity();
    if (entity instanceof Webhook webhook) {
      http.put(SUBJECT, "the webhook " + webhook.name());
    } else if (entity instanceof Job job) {
      http.put(SUBJECT, "job " + job.id());
    } else if (entity instanceof Policy policy) {
      http.put(SUBJECT, "version " + policy.version());
    }
  }

  private void record(RoutingContext http) {
    int status = http.response().getStatusCode();
    String method = http.request().method().name();
    String request = method + " " + http.normalizedPath();
    Optional<CatalogException> failure = ErrorReplies.failureOf(http);
    String reason = failure.map(CatalogException::getMessage).orElse("");
    if (failure.filter(known -> known.code() == ErrorCode.UNAUTHENTICATED).isPresent()) {
      log.add(AuditRow.of(AuditKind.UNAUTHENTICATED, Origin.of(http), request, reason));
    } else if (status == 403) {
      log.add(AuditRow.of(AuditKind.DENIED, Origin.of(http), request, reason));
    } else if (status < 300) {
      // The router takes a path with a last slash or with matrix parameters for the plain one.
      String action =
          ADMINISTRATION.get(
              request.contains("/api/") ? request.replaceAll(";[^/]*|/$", "") : request);
      if (action != null) {
        log.add(
            AuditRow.of(AuditKind.ADMINISTRATION, Origin.of(http), action, http.get(SUBJECT, "")));
      }
      if (!method.equals("GET") && !method.equals("HEAD")) {
        Callers.header(http, ApiHeaders.OVERRIDE)
            .ifPresent(
                override ->
                    log.add(AuditRow.of(AuditKind.OVERRIDE, Origin.of(http), request, override)));
      }
    }
  }
}
