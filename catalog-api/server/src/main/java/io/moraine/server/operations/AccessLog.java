package io.moraine.server.operations;

import io.moraine.server.startup.ServerSettings;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import org.jboss.logmanager.ExtLogRecord;
import org.jboss.logmanager.Level;

/** A line for each request. It holds no query, body or header, as any of them may hold a secret. */
@Singleton
final class AccessLog {
  static final String CATEGORY = "io.moraine.access";

  private static final Logger LOG = Logger.getLogger(CATEGORY);
  private static final int MAX_CHARS = 1000;

  private final boolean isOn;

  AccessLog(ServerSettings settings) {
    isOn = settings.operations().logs().accessLog();
  }

  void register(@Observes Filters filters) {
    if (isOn) {
      filters.register(AccessLog::watch, RequestIds.PRIORITY - 1);
    }
  }

  private static void watch(RoutingContext context) {
    if (!Exchanges.isProbe(context)) {
      long start = System.nanoTime();
      String id = context.response().headers().get(RequestIds.HEADER);
      String client = String.valueOf(context.request().remoteAddress().hostAddress());
      Exchanges.whenOver(context, () -> log(context, id, client, System.nanoTime() - start));
    }
    context.next();
  }

  private static void log(RoutingContext context, String id, String client, long nanos) {
    HttpServerResponse response = context.response();
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("client", client);
    fields.put("method", printable(context.request().method().name()));
    fields.put("path", printable(context.request().path()));
    fields.put("status", response.ended() ? String.valueOf(response.getStatusCode()) : "closed");
    fields.put("bytes", String.valueOf(response.bytesWritten()));
    fields.put("millis", String.valueOf(TimeUnit.NANOSECONDS.toMillis(nanos)));
    var line =
        new ExtLogRecord(
            Level.INFO,
            "%s %s %s %s %s B %s ms".formatted(fields.values().toArray()),
            ExtLogRecord.FormatStyle.NO_FORMAT,
            AccessLog.class.getName());
    line.setLoggerName(CATEGORY);
    // Set here, since a closed connection is reported outside the request's context.
    fields.put(RequestIds.LOG_KEY, id);
    line.setMdc(fields);
    LOG.log(line);
  }

  private static String printable(String text) {
    return text.substring(0, Math.min(text.length(), MAX_CHARS)).replaceAll("[^!-~]", "?");
  }
}
