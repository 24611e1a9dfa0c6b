package io.moraine.server.webhook;

import io.moraine.server.records.Records;
import io.moraine.versionstore.ref.RefFeed;
import io.moraine.versionstore.ref.RefName;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Keeps a courier for each webhook, and the one thread on which they all run. */
@Singleton
final class Dispatcher {
  private static final Logger LOG = Logger.getLogger(Dispatcher.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

  private final Records records;
  private final RefFeed feed;
  private final Map<String, Courier> couriers = new ConcurrentHashMap<>();
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, task -> new Thread(task, "moraine-webhooks"), new ThreadPoolExecutor.DiscardPolicy());
  private volatile @Nullable Sender sender;

  Dispatcher(Records records, RefFeed feed) {
    this.records = records;
    this.feed = feed;
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  void start(@Observes StartupEvent event) {
    feed.onMove(this::wake);
    reload();
  }

  void stop(@Observes ShutdownEvent event) throws InterruptedException {
    thread.shutdown();
    thread.awaitTermination(STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    Optional.ofNullable(sender).ifPresent(Sender::close);
  }

  void wake(RefName ref) {
    couriers.values().forEach(courier -> courier.wake(ref));
  }

  /** Gives each new webhook a courier, which first catches up on what happened without it. */
  void reload() {
    run(() -> reload(1));
  }

  private void reload(int attempt) {
    try {
      List<WebhookRow> hooks = records.read(WebhookRow::all, List.of());
      List<String> ids = hooks.stream().map(hook -> hook.id).toList();
      couriers.keySet().stream().filter(id -> !ids.contains(id)).toList().forEach(this::dismiss);
      hooks.stream().filter(hook -> !couriers.containsKey(hook.id)).forEach(this::employ);
    } catch (RuntimeException e) {
      LOG.errorf("Webhooks could not be loaded, and will be tried again: %s", e.getMessage());
      runAfter(Courier.pauseAfter(attempt), () -> reload(attempt + 1));
    }
  }

  private void employ(WebhookRow hook) {
    Courier courier = new Courier(hook, new Outbox(hook, records, feed), this, Clock.systemUTC());
    // It listens before it looks, so that no move falls between the two.
    couriers.put(hook.id, courier);
    try {
      courier.catchUp();
    } catch (RuntimeException e) {
      dismiss(hook.id);
      throw e;
    }
  }

  /** No attempt starts after this. */
  void dismiss(String webhookId) {
    Optional.ofNullable(couriers.remove(webhookId)).ifPresent(Courier::stop);
  }

  void run(Runnable task) {
    runAfter(Duration.ZERO, task);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Tasks handle their own failures.
  void runAfter(Duration pause, Runnable task) {
    thread.schedule(task, pause.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Made at the first event, by the dispatcher's thread. */
  Sender sender() {
    Sender made = sender;
    if (made == null) {
      made = new Sender(TIMEOUT);
      sender = made;
    }
    return made;
  }
}
