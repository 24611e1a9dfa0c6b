package io.moraine.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.moraine.server.records.JsonText;
import io.moraine.versionstore.ref.RefName;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Delivers the events of one webhook: one at a time for each ref, and a few refs at once. But for
 * {@link #wake} and {@link #stop}, it runs on the dispatcher's one thread.
 */
final class Courier {
  static final int MAX_IN_FLIGHT = 8;

  private static final Logger LOG = Logger.getLogger(Courier.class);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

  private final WebhookRow hook;
  private final Outbox outbox;
  private final Dispatcher dispatcher;
  private final Clock clock;
  private final Set<RefName> woken = ConcurrentHashMap.newKeySet();

  /** The refs that wait, are in flight or pause, with their failures in a row. */
  private final Map<RefName, Integer> active = new HashMap<>();

  // Refs that fail take their turns after the others, and never every place in flight.
  private final Deque<RefName> waiting = new ArrayDeque<>();
  private final Deque<RefName> waitingToRetry = new ArrayDeque<>();
  private int inFlight;
  private int retriesInFlight;
  private boolean isTurnScheduled;
  private volatile boolean isStopped;

  Courier(WebhookRow hook, Outbox outbox, Dispatcher dispatcher, Clock clock) {
    this.hook = hook;
    this.outbox = outbox;
    this.dispatcher = dispatcher;
    this.clock = clock;
  }

  /** Notes that a ref may have a new event. It runs within commits, so it does no more. */
  void wake(RefName ref) {
    if (hook.watches(ref) && woken.add(ref)) {
      dispatcher.run(
          () -> {
            woken.remove(ref);
            activate(ref);
          });
    }
  }

  void catchUp() {
    outbox.refsBehind().forEach(this::activate);
  }

  void stop() {
    isStopped = true;
  }

  /** An active ref looks for events again before it rests, so it needs no second place. */
  private void activate(RefName ref) {
    if (active.putIfAbsent(ref, 0) == null) {
      enqueue(ref, waiting);
    }
  }

  private void enqueue(RefName ref, Deque<RefName> queue) {
    queue.add(ref);
    scheduleTurn();
  }

  private void scheduleTurn() {
    if (!isTurnScheduled) {
      isTurnScheduled = true;
      dispatcher.run(this::takeTurn);
    }
  }

  /** Serves one ref, and then lets other webhooks have the thread. */
  private void takeTurn() {
    isTurnScheduled = false;
    boolean mayRetry = !waitingToRetry.isEmpty() && retriesInFlight < MAX_IN_FLIGHT / 2;
    if (isStopped || inFlight == MAX_IN_FLIGHT || (waiting.isEmpty() && !mayRetry)) {
      return;
    }
    RefName ref = mayRetry ? waitingToRetry.remove() : waiting.remove();
    try {
      Outbox.Step step = outbox.next(ref);
      if (!dispatcher.leads()) {
        return;
      }
      if (step instanceof Outbox.Send send) {
        send(ref, send, mayRetry ? 1 : 0);
      } else if (step instanceof Outbox.LookAgain) {
        waiting.add(ref);
      } else {
        active.remove(ref);
      }
    } catch (RuntimeException e) {
      retryLater(ref, e.getMessage());
    }
    scheduleTurn();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The sender's futures never fail.
  private void send(RefName ref, Outbox.Send send, int retries) {
    byte[] body = JsonText.write(send.event()).getBytes(UTF_8);
    Map<String, String> headers =
        Signatures.headers(hook.secret, send.event().id(), clock.instant(), body);
    dispatcher
        .sender()
        .post(URI.create(hook.url), headers, body)
        .thenAcceptAsync(
            outcome -> {
              inFlight--;
              retriesInFlight -= retries;
              scheduleTurn();
              settle(ref, send, outcome);
            },
            dispatcher::run);
    inFlight++;
    retriesInFlight += retries;
  }

  private void settle(RefName ref, Outbox.Send sent, Sender.Outcome outcome) {
    if (isStopped || !dispatcher.leads()) {
      return;
    }
    String error = outcome.error();
    try {
      Instant now = clock.instant();
      outbox.record(
          sent,
          outcome,
          now,
          error == null ? null : now.plus(pauseAfter(active.getOrDefault(ref, 0) + 1)));
    } catch (RuntimeException e) {
      error = String.valueOf(e.getMessage());
    }
    if (error == null) {
      active.put(ref, 0);
      enqueue(ref, waiting);
    } else {
      retryLater(ref, error);
    }
  }

  private void retryLater(RefName ref, @Nullable String reason) {
    int failures = active.merge(ref, 1, Integer::sum);
    if (failures == 1 && !isStopped) {
      LOG.warnf("The webhook %s will try an event of %s again: %s", hook.name, ref, reason);
    }
    dispatcher.runAfter(pauseAfter(failures), () -> enqueue(ref, waitingToRetry));
  }

  static Duration pauseAfter(int failures) {
    Duration doubled = FIRST_PAUSE.multipliedBy(1L << Math.min(failures - 1, Integer.SIZE));
    return doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE;
  }
}
