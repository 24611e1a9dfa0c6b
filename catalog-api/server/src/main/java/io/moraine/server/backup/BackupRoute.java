package io.moraine.server.backup;

import io.moraine.core.CatalogSettings;
import io.moraine.core.error.CatalogException;
import io.moraine.server.http.Callers;
import io.moraine.server.http.ErrorReplies;
import io.moraine.server.records.Database;
import io.moraine.server.startup.ServerSettings;
import io.moraine.versionstore.ref.RefFeed;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;

/**
 * {@code GET /api/v1/backup}. It is a route of Vert.x and not a resource, since it must put a time
 * limit on each write and cut the connection on a failure.
 */
@Singleton
final class BackupRoute {
  static final String PATH = "/api/v1/backup";

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private final Backup backup;

  BackupRoute(RefFeed feed, Database database, ServerSettings settings) {
    CatalogSettings catalog = settings.catalog();
    backup =
        new Backup(
            feed.watchedStorage(),
            database,
            catalog.warehouse(),
            catalog.allowedLocations(),
            Clock.systemUTC());
  }

  void register(@Observes Router router) {
    router
        .route(PATH)
        .handler(BackupRoute::admitAdministrators)
        .handler(new BackupHandler(backup, PATIENCE));
  }

  private static void admitAdministrators(RoutingContext context) {
    try {
      Callers.accessOf(context).requireAdministrator();
    } catch (CatalogException e) {
      ErrorReplies.send(context, e);
      return;
    }
    context.next();
  }
}
