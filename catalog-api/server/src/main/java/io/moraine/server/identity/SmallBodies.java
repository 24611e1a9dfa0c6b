package io.moraine.server.identity;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.ext.web.RoutingContext;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Reads the bodies of callers who are not yet known. Each such request holds one of the server's
 * places, so few may be arriving at once, and none for long.
 */
final class SmallBodies {
  private static final int MAX_BYTES = 16 << 10;
  private static final int MAX_ARRIVING = 64;
  private static final long MAX_MILLIS = 5000;

  /** The oldest first. It gives way to a new one, so stalled requests cannot keep others out. */
  private final Set<Runnable> arriving = new LinkedHashSet<>();

  /** After a failure the rest of the body is unread, so the caller must close the connection. */
  Future<Buffer> read(RoutingContext http) {
    Promise<Buffer> whole = Promise.promise();
    Context context = http.vertx().getOrCreateContext();
    Runnable giveWay =
        () ->
            context.runOnContext(
                ignored ->
                    whole.tryFail(
                        new CatalogException(
                            ErrorCode.BUSY, "Too many token requests are still arriving")));
    enter(giveWay);
    long timer =
        http.vertx()
            .setTimer(
                MAX_MILLIS,
                id ->
                    whole.tryFail(
                        CatalogException.invalid(
                            "The body did not arrive within %d ms".formatted(MAX_MILLIS))));
    Buffer body = Buffer.buffer();
    http.request()
        .handler(
            chunk -> {
              if (body.length() + chunk.length() > MAX_BYTES) {
                whole.tryFail(
                    CatalogException.invalid(
                        "The body has more than %d bytes".formatted(MAX_BYTES)));
              } else {
                body.appendBuffer(chunk);
              }
            })
        .exceptionHandler(failure -> whole.tryFail(CatalogException.invalid("The body is cut off")))
        .endHandler(end -> whole.tryComplete(body))
        .resume();
    return whole
        .future()
        .andThen(
            done -> {
              http.vertx().cancelTimer(timer);
              leave(giveWay);
            });
  }

  private synchronized void enter(Runnable giveWay) {
    arriving.add(giveWay);
    if (arriving.size() > MAX_ARRIVING) {
      Runnable oldest = arriving.iterator().next();
      arriving.remove(oldest);
      oldest.run();
    }
  }

  private synchronized void leave(Runnable giveWay) {
    arriving.remove(giveWay);
  }
}
