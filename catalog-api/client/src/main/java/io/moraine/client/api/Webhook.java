package io.moraine.client.api;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A URL that is told of events.
 *
 * @param retrying the number of refs whose next event could not be delivered so far
 * @param secret the key of the signatures, only in the reply that adds the webhook
 */
public record Webhook(
    String name,
    String url,
    String branch,
    List<EventType> events,
    String author,
    Instant time,
    long retrying,
    @Nullable String secret) {

  /** Leaves out the secret, and the URL, which may hold another. */
  @Override
  public String toString() {
    return "Webhook[%s on %s for %s]".formatted(name, branch, events);
  }
}
