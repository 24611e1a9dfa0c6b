package io.moraine.core.job;

import io.moraine.core.entry.Name;
import io.moraine.versionstore.encoding.Bytes;
import java.util.stream.Stream;

/** The stored state of a schedule. */
public final class RoutineStateTarget {
  private RoutineStateTarget() {}

  public static Stream<Bytes> seeds() {
    RoutineState resting = RoutineState.of(RoutineState.Stage.RESTING, 300);
    return Stream.of(resting, resting.withTurn(new Target("main", Name.of("db", "t")), 2, 900))
        .map(RoutineState::encode);
  }

  public static Bytes recode(Bytes stored) {
    return RoutineState.decode(stored).encode();
  }
}
