package io.moraine.server.job;

import io.moraine.core.policy.Policy;
import io.moraine.core.ref.Lifetimes;
import io.moraine.versionstore.ref.RefName;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Knows when to look for branches whose lifetimes have ended. For the scheduler's thread. */
final class BranchWatch {
  /** Only this finds a lifetime that another server has set. */
  private static final Duration MAX_PAUSE = Duration.ofMinutes(1);

  private static final int MAX_PER_JOB = 10_000;

  private final Lifetimes lifetimes;
  private final Clock clock;
  private Instant nextLook = Instant.MIN;
  private Instant lastLook = Instant.MIN;

  BranchWatch(Lifetimes lifetimes, Clock clock) {
    this.lifetimes = lifetimes;
    this.clock = clock;
  }

  void lookBy(Instant time) {
    nextLook = time.isBefore(nextLook) ? time : nextLook;
  }

  /** Reads nothing until a lifetime can have ended. */
  List<RefName> due(Policy policy) {
    Instant now = clock.instant();
    if (now.isBefore(nextLook) && !now.isBefore(lastLook)) {
      return List.of();
    }
    lastLook = now;
    nextLook = now.plus(MAX_PAUSE);
    // A branch that is created from now on lives at least this long.
    policy.housekeeping().lifespans().stream()
        .flatMap(lifespan -> Stream.of(lifespan.after(), lifespan.whenIdle()))
        .filter(Objects::nonNull)
        .forEach(time -> lookBy(now.plus(time)));
    lifetimes.removeOutlived();
    List<RefName> due = new ArrayList<>();
    lifetimes
        .under(policy)
        .forEach(
            mortal -> {
              if (mortal.expiry().at().isAfter(now)) {
                lookBy(mortal.expiry().at());
              } else if (due.size() < MAX_PER_JOB) {
                due.add(mortal.branch().name());
              }
            });
    return due;
  }
}
