package io.moraine.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.moraine.client.api.CheckResult;
import io.moraine.client.api.CheckRun;
import io.moraine.client.api.CheckStatus;
import io.moraine.client.api.EventType;
import io.moraine.client.api.RefType;
import io.moraine.client.api.WebhookEvent;
import io.moraine.versionstore.ref.RefMove;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** The bodies that webhooks are sent. */
final class Events {
  private static final int MAX_MESSAGE_CHARS = 1000;

  private Events() {}

  static WebhookEvent ofMove(String webhookId, RefMove move) {
    String commit = requireNonNull(move.after() == null ? move.before() : move.after()).toString();
    // A store that was restored from a copy gives out the same sequences again, at other times.
    String identity =
        webhookId + " " + move.name() + " " + move.sequence() + " " + move.timeMillis();
    return new WebhookEvent(
        idOf(UUID.nameUUIDFromBytes(identity.getBytes(UTF_8))),
        typeOf(move),
        Instant.ofEpochMilli(move.timeMillis()),
        new WebhookEvent.Data(
            move.name().value(),
            RefType.valueOf(move.kind().name()),
            move.sequence(),
            commit,
            Objects.toString(move.before(), null),
            move.author(),
            shortened(move.message()),
            null));
  }

  static WebhookEvent ofFailedRun(CheckRun run, long sequence) {
    List<CheckResult> failed =
        run.checks().stream().filter(Events::hasFailed).map(Events::withoutRows).toList();
    return new WebhookEvent(
        idOf(UUID.randomUUID()),
        EventType.CHECK_FAILED,
        run.time(),
        new WebhookEvent.Data(
            run.branch(),
            RefType.BRANCH,
            sequence,
            run.commit(),
            null,
            run.author(),
            null,
            new CheckRun(
                run.commit(),
                run.outcome(),
                run.branch(),
                run.source(),
                run.author(),
                run.time(),
                failed)));
  }

  static boolean hasFailed(CheckResult check) {
    return check.status() == CheckStatus.FAILED;
  }

  static EventType typeOf(RefMove move) {
    return switch (move.operation()) {
      case COMMIT -> EventType.COMMIT;
      case MERGE -> EventType.MERGE;
      case RESET -> EventType.RESET;
      case CREATE -> EventType.CREATE;
      case DELETE -> EventType.DELETE;
    };
  }

  /** A receiver is often a chat room, which is no place for a table's rows. */
  private static CheckResult withoutRows(CheckResult check) {
    return new CheckResult(
        check.name(),
        check.kind(),
        check.status(),
        check.table(),
        check.count(),
        shortened(check.message()),
        List.of(),
        List.of(),
        null,
        check.reporter(),
        check.link(),
        check.millis());
  }

  /** A body that the receiver finds too large would hold up its branch for ever. */
  private static String shortened(String message) {
    return message.codePointCount(0, message.length()) <= MAX_MESSAGE_CHARS
        ? message
        : message.substring(0, message.offsetByCodePoints(0, MAX_MESSAGE_CHARS)) + "...";
  }

  private static String idOf(UUID uuid) {
    return "msg_" + uuid;
  }
}
