package io.moraine.server.startup;

import static java.util.Objects.requireNonNull;

import io.moraine.core.Catalog;
import io.moraine.core.CatalogSettings;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.format.storage.WarehouseException;
import io.moraine.server.records.Database;
import io.moraine.versionstore.encoding.CorruptRecordException;
import io.moraine.versionstore.ref.RefFeed;
import io.moraine.versionstore.storage.Storage;
import io.moraine.versionstore.storage.StorageException;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.vertx.http.HttpServer;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Opens the catalog and then starts Quarkus around it. In that order, whatever keeps the server
 * from starting is one clear line, and not a failure deep inside the framework.
 */
@Singleton
public final class Server implements QuarkusApplication {
  /**
   * Longer than {@code quarkus.shutdown.timeout}, for which requests may go on, and the wait for
   * jobs.
   */
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(25);

  /** Quarkus makes this class's instance itself, so what it needs is handed over here. */
  private static @Nullable Prepared prepared;

  private record Prepared(
      ServerSettings settings,
      Listener listener,
      Catalog catalog,
      RefFeed feed,
      Database database,
      Shutdown shutdown,
      Consumer<URI> whenReady) {}

  private final HttpServer http;

  Server(HttpServer http) {
    this.http = http;
  }

  /**
   * Serves until the process is told to stop, and returns its exit code.
   *
   * @param whenReady runs on a thread of its own; if it fails, the server stops and this throws
   */
  public static int run(ServerSettings settings, Consumer<URI> whenReady) {
    Listener listener = Listener.of(settings);
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    AtomicInteger exitCode = new AtomicInteger();
    try (Shutdown shutdown = Shutdown.delayedFor(CLOSE_TIMEOUT);
        Backend backend = Backend.open(settings);
        RefFeed feed = new RefFeed(backend.storage(), Clock.systemUTC());
        Catalog catalog = openCatalog(feed.watchedStorage(), settings.catalog(), backend)) {
      Database database = backend.database();
      Thread.UncaughtExceptionHandler stopServer =
          (thread, thrown) -> {
            if (!shutdown.hasBegun()) {
              failure.set(thrown);
              Quarkus.asyncExit();
            }
          };
      prepared =
          new Prepared(
              settings,
              listener,
              catalog,
              feed,
              database,
              shutdown,
              url -> inBackground(() -> whenReady.accept(url), stopServer));
      configureQuarkus(listener, settings, database);
      Quarkus.run(Server.class, (code, thrown) -> exitCode.set(code));
    }
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw CatalogException.from(thrown);
    }
    return exitCode.get();
  }

  private static void inBackground(Runnable task, Thread.UncaughtExceptionHandler onFailure) {
    Thread thread = new Thread(task, "moraine-when-ready");
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler(onFailure);
    thread.start();
  }

  private static void configureQuarkus(
      Listener listener, ServerSettings settings, Database database) {
    System.setProperty("quarkus.datasource.jdbc.url", database.url());
    listener.configureQuarkus();
    settings.operations().configureQuarkus();
    // Quarkus would refuse a malformed URL without saying why. RequestForms does say.
    System.setProperty("vertx.disableURIValidation", "true");
  }

  private static Catalog openCatalog(Storage storage, CatalogSettings settings, Backend backend) {
    try {
      return new Catalog(storage, settings, Clock.systemUTC());
    } catch (WarehouseException | IllegalArgumentException e) {
      throw CatalogException.because(ErrorCode.STORAGE_FAILURE, e)
          .withHint("Check --warehouse and the --io properties.");
    } catch (StorageException | CorruptRecordException e) {
      throw backend.storeFailure(e);
    }
  }

  @Produces
  @Singleton
  static Catalog catalog() {
    return requireNonNull(prepared).catalog();
  }

  @Produces
  @Singleton
  static ServerSettings settings() {
    return requireNonNull(prepared).settings();
  }

  @Produces
  @Singleton
  static RefFeed feed() {
    return requireNonNull(prepared).feed();
  }

  @Produces
  @Singleton
  static Database database() {
    return requireNonNull(prepared).database();
  }

  @Produces
  @Singleton
  static Shutdown shutdown() {
    return requireNonNull(prepared).shutdown();
  }

  @Override
  public int run(String... args) {
    Prepared running = requireNonNull(prepared);
    try (Chores unused = new Chores(running.catalog())) {
      URI url = running.listener().urlOf(http);
      System.out.println("Moraine is listening on " + url);
      running.whenReady().accept(url);
      Quarkus.waitForExit();
      return 0;
    }
  }
}
