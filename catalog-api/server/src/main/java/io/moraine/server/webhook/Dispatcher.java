package io.moraine.server.webhook;

import io.moraine.server.records.Cluster;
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

/**
 * Keeps a courier for each webhook, and the one thread on which they all run. Of several servers,
 * only the leader has couriers.
 */
@Singleton
final class Dispatcher {
  private static final Logger LOG = Logger.getLogger(Dispatcher.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(15);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

  private static final Duration MIN_POLL_PAUSE = Duration.ofMillis(500);
  private static final Duration MAX_POLL_PAUSE = Duration.ofSeconds(10);

  private final Records records;
  private final Cluster cluster;
  private final RefFeed feed;
  private final Map<String, Courier> couriers = new ConcurrentHashMap<>();
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, task -> new Thread(task, "moraine-webhooks"), new ThreadPoolExecutor.DiscardPolicy());
  private volatile @Nullable Sender sender;

  // Only that thread uses these.
  private long term = Cluster.NO_TERM;
  private Map<RefName, Long> polledSequences = Map.of();
  private boolean isPollFailing;

  Dispatcher(Records records, RefFeed feed, Cluster cluster) {
    this.cluster = cluster;
    this.records = records;
    this.feed = feed;
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  void start(@Observes StartupEvent event) {
    feed.onMove(this::wake);
    reload();
    if (cluster.isShared()) {
      run(this::poll);
    }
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
    if (!cluster.isShared()) {
      run(() -> reload(1));
    }
  }

  /** Whether the couriers are still this server's to run. */
  boolean leads() {
    return !cluster.isShared() || (term != Cluster.NO_TERM && term == cluster.term());
  }

  /** Looks for what other servers did. With many refs it looks less often. */
  private void poll() {
    long start = System.nanoTime();
    try {
      if (!leads()) {
        keepOnly(List.of());
        term = cluster.term();
      }
      if (leads()) {
        List<WebhookRow> hooks = records.read(WebhookRow::all, List.of());
        if (!hooks.isEmpty()) {
          // Before new couriers catch up, so that no move falls between the two.
          wakeChangedRefs();
        }
        keepOnly(hooks);
      }
      isPollFailing = false;
    } catch (RuntimeException e) {
      if (!isPollFailing) {
        LOG.errorf("Webhooks could not look for events, and will try again: %s", e.getMessage());
      }
      isPollFailing = true;
    } finally {
      long pause = Math.max(MIN_POLL_PAUSE.toNanos(), 10 * (System.nanoTime() - start));
      runAfter(Duration.ofNanos(Math.min(pause, MAX_POLL_PAUSE.toNanos())), this::poll);
    }
  }

  private void wakeChangedRefs() {
    Map<RefName, Long> sequences = feed.lastSequences(ref -> true);
    sequences.forEach(
        (ref, sequence) -> {
          if (!sequence.equals(polledSequences.get(ref))) {
            wake(ref);
          }
        });
    polledSequences = sequences;
    records
        .read(FailedCheckRow::refNames, List.<String>of())
        .forEach(name -> wake(new RefName(name)));
  }

  private void keepOnly(List<WebhookRow> hooks) {
    List<String> ids = hooks.stream().map(hook -> hook.id).toList();
    couriers.keySet().stream().filter(id -> !ids.contains(id)).toList().forEach(this::dismiss);
    hooks.stream().filter(hook -> !couriers.containsKey(hook.id)).forEach(this::employ);
  }

  private void reload(int attempt) {
    try {
      keepOnly(records.read(WebhookRow::all, List.of()));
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
