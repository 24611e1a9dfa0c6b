package io.moraine.server.operations;

import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jboss.logging.MDC;

/** Gives each request an id, for its reply's header and its lines in the log. */
@Singleton
public final class RequestIds {
  public static final String HEADER = "X-Request-Id";

  /** Before all other filters. */
  static final int PRIORITY = 20_000;

  static final String LOG_KEY = "requestId";

  /** Nothing that could break a line of the log, or pass for another part of it. */
  private static final Pattern WELL_FORMED = Pattern.compile("[A-Za-z0-9._:=+/@-]{1,128}");

  void register(@Observes Filters filters) {
    filters.register(RequestIds::assign, PRIORITY);
  }

  /** A task for a thread of its own, which logs with the id of the request that is running now. */
  public static Runnable carriedInto(Runnable task) {
    Object id = MDC.get(LOG_KEY);
    if (id == null) {
      return task;
    }
    return () -> {
      MDC.put(LOG_KEY, id);
      try {
        task.run();
      } finally {
        MDC.remove(LOG_KEY);
      }
    };
  }

  private static void assign(RoutingContext context) {
    String given = context.request().getHeader(HEADER);
    String id =
        given != null && WELL_FORMED.matcher(given).matches()
            ? given
            : UUID.randomUUID().toString();
    context.response().putHeader(HEADER, id);
    // Quarkus keeps this with the request, on whichever of its threads that goes on.
    MDC.put(LOG_KEY, id);
    context.next();
  }
}
