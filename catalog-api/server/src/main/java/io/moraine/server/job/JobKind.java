package io.moraine.server.job;

import io.moraine.core.job.Lane;
import io.moraine.core.policy.Routine;
import java.util.Locale;

/** The kinds of job, and which wait for each other. */
public enum JobKind {
  GC(Lane.HEAVY),
  COMPACT(Lane.HEAVY),
  EXPIRE(Lane.LIGHT),
  VERIFY(Lane.HEAVY),
  EXPIRE_BRANCHES(Lane.LIGHT);

  private final Lane lane;

  JobKind(Lane lane) {
    this.lane = lane;
  }

  public static JobKind of(Routine routine) {
    if (routine instanceof Routine.OfTables) {
      return routine instanceof Routine.Compact ? COMPACT : EXPIRE;
    }
    return routine instanceof Routine.Gc ? GC : VERIFY;
  }

  Lane lane() {
    return lane;
  }

  /** As in JSON. */
  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
