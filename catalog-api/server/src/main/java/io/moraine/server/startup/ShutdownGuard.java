package io.moraine.server.startup;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.server.http.ErrorReplies;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;

/**
 * Turns new requests away during a shutdown. Quarkus waits for running requests but goes on taking
 * more, so a busy server would use up its time and then cut commits off without an answer.
 */
@Singleton
final class ShutdownGuard {
  private static final int PRIORITY = 9_000;

  private final Shutdown shutdown;

  ShutdownGuard(Shutdown shutdown) {
    this.shutdown = shutdown;
  }

  void register(@Observes Filters filters) {
    filters.register(this::check, PRIORITY);
  }

  private void check(RoutingContext context) {
    if (shutdown.hasBegun()) {
      ErrorReplies.send(
          context,
          new CatalogException(ErrorCode.SHUTTING_DOWN, "The server is shutting down")
              .withHint("Nothing was applied. Try again when it is back."));
    } else {
      context.next();
    }
  }
}
