package io.moraine.client.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The body of a request to a webhook.
 *
 * @param id the same in every attempt
 */
public record WebhookEvent(String id, EventType type, Instant timestamp, Data data) {
  /**
   * What happened, and where.
   *
   * @param sequence counts the moves of this name. A failed check has that of the move before it.
   * @param commit where the ref is now; for a deletion, where it was; for a failed check, what was
   *     checked
   * @param before where the ref was; absent for a creation and a failed check
   * @param message the first line of a move's message
   * @param run for a failed check: the run with only the checks that failed, and no sample rows
   */
  public record Data(
      String ref,
      RefType refType,
      long sequence,
      String commit,
      @Nullable String before,
      String author,
      @Nullable String message,
      @Nullable CheckRun run) {}
}
