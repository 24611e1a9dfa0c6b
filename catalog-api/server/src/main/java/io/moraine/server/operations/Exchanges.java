package io.moraine.server.operations;

import io.quarkus.vertx.http.runtime.filters.QuarkusRequestWrapper;
import io.vertx.ext.web.RoutingContext;
import java.util.concurrent.atomic.AtomicBoolean;

/** What the filters of this package need to know of a request. */
final class Exchanges {
  private Exchanges() {}

  static boolean isProbe(RoutingContext context) {
    String path = context.request().path();
    return "/q/health/live".equals(path)
        || "/q/health/ready".equals(path)
        || "/q/health".equals(path);
  }

  static boolean isScrape(RoutingContext context) {
    return "/q/metrics".equals(context.request().path());
  }

  /**
   * Runs a task once, when the reply has been handed to the connection or the connection has
   * closed. The routing context's end handlers would not do, since a route can displace them.
   */
  static void whenOver(RoutingContext context, Runnable task) {
    AtomicBoolean hasRun = new AtomicBoolean();
    Runnable once =
        () -> {
          if (!hasRun.getAndSet(true)) {
            task.run();
          }
        };
    QuarkusRequestWrapper.get(context.request()).addRequestDoneHandler(ignored -> once.run());
    if (context.response().closed()) {
      once.run();
    }
  }
}
