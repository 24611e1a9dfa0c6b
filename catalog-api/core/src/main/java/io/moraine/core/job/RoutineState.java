package io.moraine.core.job;

import io.moraine.core.entry.Name;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Decoder;
import io.moraine.versionstore.encoding.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * How far a routine is. A round does it once: for a routine of tables, one turn for each table.
 *
 * @param sinceMillis when the latest round began; before the first, when the routine was first seen
 * @param target the table of the round's latest turn
 * @param tries how often that turn was begun; 0 once it has ended
 * @param leaseMillis until when that turn counts as running, unless its server renews it
 */
record RoutineState(
    Stage stage, long sinceMillis, @Nullable Target target, long tries, long leaseMillis) {
  private static final int FORMAT_VERSION = 1;

  /** The codes are stored. */
  enum Stage {
    NEW(0),
    IN_ROUND(1),
    RESTING(2);

    private final int code;

    Stage(int code) {
      this.code = code;
    }
  }

  static RoutineState of(Stage stage, long sinceMillis) {
    return new RoutineState(stage, sinceMillis, null, 0, 0);
  }

  RoutineState withTurn(@Nullable Target table, long tried, long untilMillis) {
    return new RoutineState(Stage.IN_ROUND, sinceMillis, table, tried, untilMillis);
  }

  static RoutineState decode(Bytes bytes) {
    Decoder in = Decoder.versioned(bytes, "schedule", FORMAT_VERSION);
    return in.end(
        new RoutineState(
            in.oneOf(Stage.values(), stage -> stage.code),
            in.number(),
            in.optional(target -> new Target(target.text(), Name.decode(target))),
            in.number(),
            in.number()));
  }

  Bytes encode() {
    return Encoder.versioned(FORMAT_VERSION)
        .number(stage.code)
        .number(sinceMillis)
        .optional(
            target, (out, at) -> out.text(at.branch()).list(at.table().parts(), Encoder::text))
        .number(tries)
        .number(leaseMillis)
        .toBytes();
  }
}
