package io.moraine.server.webhook;

import io.moraine.client.api.EventType;
import io.moraine.client.api.WebhookDelivery;
import io.moraine.client.api.WebhookEvent;
import io.moraine.server.records.Records;
import io.moraine.versionstore.ref.RefFeed;
import io.moraine.versionstore.ref.RefMove;
import io.moraine.versionstore.ref.RefName;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one webhook has yet to be sent, and the record of how that went. */
final class Outbox {
  private static final int DELIVERIES_KEPT = 1000;
  private static final int DELIVERIES_PER_SWEEP = 100;
  private static final int MOVES_PER_READ = 100;

  private final WebhookRow hook;
  private final Records records;
  private final RefFeed feed;
  private long delivered;

  /** What a lane should do next. */
  sealed interface Step {}

  /**
   * @param failedCheck the row of a failed check; absent for a move
   */
  record Send(WebhookEvent event, @Nullable Long failedCheck) implements Step {}

  /** Unwanted moves were passed over, and more may follow. */
  record LookAgain() implements Step {}

  record Rest() implements Step {}

  Outbox(WebhookRow hook, Records records, RefFeed feed) {
    this.hook = hook;
    this.records = records;
    this.feed = feed;
  }

  /** The refs that may have events, deleted ones too. */
  Set<RefName> refsBehind() {
    Map<RefName, Long> behind = new HashMap<>(feed.lastSequences(hook::watches));
    List<CursorRow> cursors =
        records.read(() -> CursorRow.list("lane.webhookId", hook.id), List.of());
    cursors.forEach(
        cursor -> behind.remove(new RefName(cursor.lane.refName()), cursor.refSequence));
    Set<RefName> refs = new HashSet<>(behind.keySet());
    records
        .read(
            () ->
                FailedCheckRow.getEntityManager()
                    .createQuery(
                        "select distinct refName from FailedCheckRow where webhookId = ?1",
                        String.class)
                    .setParameter(1, hook.id)
                    .getResultList(),
            List.<String>of())
        .forEach(name -> refs.add(new RefName(name)));
    return refs;
  }

  Step next(RefName ref) {
    Lane lane = new Lane(hook.id, ref.value());
    OptionalLong cursor = records.read(() -> cursorOf(lane), OptionalLong.empty());
    if (cursor.isEmpty()) {
      return new Rest();
    }
    long done = cursor.getAsLong();
    // Moves are read first. Then a check that failed before one of them is sure to be seen.
    List<RefMove> moves = feed.after(ref, done, MOVES_PER_READ);
    List<EventType> wanted = hook.eventTypes();
    RefMove move =
        moves.stream()
            .filter(each -> wanted.contains(Events.typeOf(each)))
            .findFirst()
            .orElse(null);
    long passed = move == null ? done + moves.size() : move.sequence() - 1;
    Optional<Send> check =
        oldestFailedCheck(lane).filter(send -> send.event().data().sequence() <= passed);
    if (check.isPresent()) {
      return check.get();
    }
    if (move != null) {
      return new Send(Events.ofMove(hook.id, move), null);
    }
    // Reading a few unwanted moves again is cheaper than a synced write for each.
    boolean isDeleted = !moves.isEmpty() && moves.get(moves.size() - 1).after() == null;
    if (moves.size() == MOVES_PER_READ || isDeleted) {
      records.write(() -> advance(lane, passed));
      return new LookAgain();
    }
    return new Rest();
  }

  /** Records an attempt, and moves past the event if it was delivered. */
  void record(Send sent, Sender.Outcome outcome, Instant now, @Nullable Instant nextAttempt) {
    WebhookEvent event = sent.event();
    records.write(
        () -> {
          Optional<DeliveryRow> earlier =
              DeliveryRow.<DeliveryRow>find("webhookId = ?1 and eventId = ?2", hook.id, event.id())
                  .firstResultOptional();
          int attempts = 1 + earlier.map(row -> row.toDelivery().attempts()).orElse(0);
          earlier.ifPresent(row -> row.delete());
          DeliveryRow.of(
                  hook.id,
                  new WebhookDelivery(
                      event.id(),
                      event.type(),
                      event.data().ref(),
                      event.data().commit(),
                      attempts,
                      now,
                      outcome.status(),
                      outcome.error(),
                      nextAttempt))
              .persist();
          if (outcome.error() == null) {
            if (sent.failedCheck() == null) {
              advance(new Lane(hook.id, event.data().ref()), event.data().sequence());
            } else {
              FailedCheckRow.deleteById(sent.failedCheck());
            }
            if (delivered++ % DELIVERIES_PER_SWEEP == 0) {
              dropOldDeliveries();
            }
          }
        });
  }

  private Optional<Send> oldestFailedCheck(Lane lane) {
    return records.read(
        () ->
            FailedCheckRow.<FailedCheckRow>find(
                    "webhookId = ?1 and refName = ?2 order by webhookId, refName, id",
                    lane.webhookId(),
                    lane.refName())
                .firstResultOptional()
                .map(row -> new Send(row.toEvent(), row.id)),
        Optional.empty());
  }

  /** Empty once the webhook has been removed, as it may have been through another server. */
  private static OptionalLong cursorOf(Lane lane) {
    CursorRow row = CursorRow.findById(lane);
    if (row != null) {
      return OptionalLong.of(row.refSequence);
    }
    return WebhookRow.count("id", lane.webhookId()) > 0 ? OptionalLong.of(0) : OptionalLong.empty();
  }

  /** Never backwards, whatever a server that led before has yet to record. */
  private static void advance(Lane lane, long sequence) {
    int rows =
        CursorRow.update(
            "refSequence = greatest(refSequence, ?1) where lane.webhookId = ?2 and lane.refName ="
                + " ?3",
            sequence,
            lane.webhookId(),
            lane.refName());
    if (rows == 0) {
      CursorRow.of(lane, sequence).persist();
    }
  }

  private void dropOldDeliveries() {
    Records.firstIdAfter(
            DELIVERIES_KEPT,
            "select id from DeliveryRow where webhookId = ?1 and delivered = true order by"
                + " webhookId, delivered, id desc",
            hook.id)
        .ifPresent(
            newest ->
                DeliveryRow.delete(
                    "webhookId = ?1 and delivered = true and id <= ?2", hook.id, newest));
  }
}
