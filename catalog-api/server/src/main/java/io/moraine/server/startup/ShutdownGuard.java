package io.moraine.server.startup;

import io.moraine.server.operations.Admission;
import io.moraine.server.operations.OperationsSettings;
import io.quarkus.runtime.ShutdownDelayInitiatedEvent;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/**
 * The steps of a shutdown before Quarkus stops: not ready, then no new requests, then none running.
 * Quarkus's own wait would go on taking requests, and overlook a commit whose client has hung up.
 */
@Readiness
@Singleton
final class ShutdownGuard implements AsyncHealthCheck {
  private static final Logger LOG = Logger.getLogger(ShutdownGuard.class);
  private static final int PRIORITY = 9_001;

  private final Shutdown shutdown;
  private final Admission admission;
  private final OperationsSettings settings;

  ShutdownGuard(Shutdown shutdown, Admission admission, ServerSettings server) {
    this.shutdown = shutdown;
    this.admission = admission;
    settings = server.operations();
    shutdown.allowMore(settings.shutdownDelay().plus(settings.shutdownTimeout()));
  }

  @Override
  public Uni<HealthCheckResponse> call() {
    return Uni.createFrom()
        .item(HealthCheckResponse.named("not-stopping").status(!shutdown.hasBegun()).build());
  }

  void register(@Observes Filters filters) {
    filters.register(this::sendClientsElsewhere, PRIORITY);
  }

  /** A client that connects anew is given another server by its load balancer. */
  private void sendClientsElsewhere(RoutingContext context) {
    if (shutdown.hasBegun()) {
      context.response().putHeader("Connection", "close");
    }
    context.next();
  }

  void drain(@Observes ShutdownDelayInitiatedEvent event) throws InterruptedException {
    LOG.info("Shutting down");
    Thread.sleep(settings.shutdownDelay().toMillis());
    int running = admission.drain(settings.shutdownTimeout());
    if (running > 0) {
      LOG.warnf(
          "Requests that did not finish within shutdown-timeout-seconds (%d) are cut off: %d",
          settings.shutdownTimeout().toSeconds(), running);
    }
  }
}
