package io.moraine.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One event, and the latest attempt to send it to one webhook.
 *
 * @param status of the receiver's answer, where there was one
 * @param error why the attempt failed; absent once the event is delivered
 * @param nextAttempt absent once the event is delivered
 */
public record WebhookDelivery(
    String eventId,
    EventType type,
    String ref,
    String commit,
    int attempts,
    Instant time,
    @Nullable Integer status,
    @Nullable String error,
    @Nullable Instant nextAttempt) {}
