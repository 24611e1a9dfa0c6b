package io.moraine.server.backup;

import io.moraine.client.backup.BackupWriter;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.format.text.Phrases;
import io.moraine.server.http.ErrorReplies;
import io.moraine.server.operations.RequestIds;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jboss.logging.Logger;

/**
 * Streams a backup to a client. One that fails on the way gets no end record, and its connection is
 * cut, so that neither the format nor HTTP calls it complete.
 */
final class BackupHandler implements Handler<RoutingContext> {
  static final int MAX_RUNNING = 2;

  private static final Logger LOG = Logger.getLogger(BackupHandler.class);

  private final Backup backup;
  private final Duration patience;
  private final Semaphore places = new Semaphore(MAX_RUNNING);

  /** A client that stalls for longer than the patience is dropped, and its snapshots released. */
  BackupHandler(Backup backup, Duration patience) {
    this.backup = backup;
    this.patience = patience;
  }

  @Override
  public void handle(RoutingContext context) {
    if (!context.request().method().equals(HttpMethod.GET)) {
      String request = context.request().method() + " " + context.request().path();
      ErrorReplies.send(
          context,
          new CatalogException(ErrorCode.METHOD_NOT_ALLOWED, request + " is not supported"));
    } else if (places.tryAcquire()) {
      context.request().resume();
      // Not a pooled thread: a shutdown interrupts those, which would close H2's file.
      Thread thread = new Thread(RequestIds.carriedInto(() -> send(context)), "moraine-backup");
      thread.setDaemon(true);
      thread.start();
    } else {
      context.response().putHeader("Retry-After", "1");
      ErrorReplies.send(
          context,
          new CatalogException(
                  ErrorCode.BUSY, "%d backups are running already".formatted(MAX_RUNNING))
              .withHint("Try again when one has ended."));
    }
  }

  private void send(RoutingContext context) {
    HttpServerResponse response = context.response();
    var writer =
        new BackupWriter(
            new BufferedOutputStream(
                new ResponseStream(response, patience), ResponseStream.CHUNK_BYTES));
    try {
      try {
        backup.writeTo(writer);
      } finally {
        places.release();
      }
      response.end();
    } catch (IOException e) {
      LOG.warn("A backup was given up: " + e.getMessage());
      response.reset();
    } catch (RuntimeException | OutOfMemoryError e) {
      fail(context, writer, CatalogException.from(e));
    }
  }

  private static void fail(RoutingContext context, BackupWriter writer, CatalogException failure) {
    LOG.error(
        "A backup failed: " + Phrases.oneLine(failure.getMessage()),
        failure.code() == ErrorCode.INTERNAL ? failure.getCause() : null);
    if (!context.response().headWritten()) {
      ErrorReplies.send(context, failure);
      return;
    }
    try {
      writer.abandon(failure.getMessage());
    } catch (IOException e) {
      LOG.debug("The client was not told why", e);
    }
    context.response().reset();
  }
}
