package io.moraine.server.startup;

import io.moraine.core.Catalog;
import io.moraine.core.error.CatalogException;
import io.moraine.format.text.Phrases;
import io.smallrye.health.api.AsyncHealthCheck;
import io.smallrye.mutiny.Uni;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;
import org.jboss.logging.Logger;

/**
 * The server is ready while it can read its default branch. Anyone may ask, so the answer holds
 * neither data nor a reason, and however many ask, one read runs at a time, on a thread of its own.
 */
@Readiness
@Singleton
final class StoreHealth implements AsyncHealthCheck {
  private static final Logger LOG = Logger.getLogger(StoreHealth.class);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Catalog catalog;
  private final AtomicBoolean wasReadable = new AtomicBoolean(true);
  private final Executor reader =
      Executors.newSingleThreadExecutor(
          task -> {
            Thread thread = new Thread(task, "moraine-readiness");
            thread.setDaemon(true);
            return thread;
          });
  private CompletableFuture<Boolean> read = CompletableFuture.completedFuture(true);
  private CompletableFuture<Boolean> answer = read;

  StoreHealth(Catalog catalog) {
    this.catalog = catalog;
  }

  @Override
  public Uni<HealthCheckResponse> call() {
    // A copy, since a caller that gives up cancels what it waits for.
    return Uni.createFrom()
        .completionStage(() -> isReadable().copy())
        .map(isUp -> HealthCheckResponse.named("version-store").status(isUp).build());
  }

  /** While a read hangs, the answer stays no. */
  private synchronized CompletableFuture<Boolean> isReadable() {
    if (read.isDone()) {
      read = CompletableFuture.supplyAsync(this::readDefaultBranch, reader);
      answer = read.copy().completeOnTimeout(false, PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    }
    return answer;
  }

  private boolean readDefaultBranch() {
    try {
      catalog.revisions().requireRef(catalog.revisions().defaultBranch());
      if (!wasReadable.getAndSet(true)) {
        LOG.warn("The version store can be read again");
      }
      return true;
    } catch (RuntimeException e) {
      if (wasReadable.getAndSet(false)) {
        LOG.warn("Not ready: " + Phrases.oneLine(CatalogException.from(e).getMessage()));
      }
      return false;
    }
  }
}
