package io.moraine.core.job;

import io.moraine.core.policy.Policies;
import io.moraine.core.policy.Routine;
import io.moraine.core.ref.RefManager;
import io.moraine.core.revision.Revisions;
import io.moraine.versionstore.VersionStore;
import io.moraine.versionstore.commit.RecordUpdate;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.storage.KeyValue;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Hands out the turns of the policy's routines. Their state is in the version store and changes by
 * compare-and-set, so a restart loses none of it, and no two servers take the same turn.
 */
public final class Schedules {
  static final Duration LEASE = Duration.ofMinutes(5);

  /** A table that brings the server down each time must not keep the others from their turns. */
  private static final int MAX_TRIES = 2;

  private static final Bytes PREFIX = Bytes.utf8("schedule/");

  private final VersionStore store;
  private final Policies policies;
  private final Targets targets;
  private final Clock clock;

  /**
   * Where a routine stands.
   *
   * @param lastRun when the latest round began
   * @param nextRun absent during a round
   */
  public record Status(Routine routine, @Nullable Instant lastRun, @Nullable Instant nextRun) {}

  public Schedules(
      VersionStore store, Policies policies, RefManager refs, Revisions revisions, Clock clock) {
    this.store = store;
    this.policies = policies;
    this.targets = new Targets(refs, revisions);
    this.clock = clock;
  }

  public List<Status> statuses() {
    return policies.current().policy().housekeeping().routines().stream()
        .map(this::status)
        .toList();
  }

  private Status status(Routine routine) {
    Bytes stored = store.record(keyOf(routine));
    RoutineState state = stored == null ? fresh() : RoutineState.decode(stored);
    Instant since = Instant.ofEpochMilli(state.sinceMillis());
    return new Status(
        routine,
        state.stage() == RoutineState.Stage.NEW ? null : since,
        state.stage() == RoutineState.Stage.IN_ROUND ? null : since.plus(routine.every()));
  }

  /** The table with which a round would begin now. */
  public Optional<Target> firstTarget(Routine.OfTables routine) {
    return targets.next(routine, null);
  }

  /** Starts the clock of each new routine, and forgets those that the policy has no more. */
  public void adopt(Policies.Version version) {
    Set<Bytes> wanted = new HashSet<>();
    version.policy().housekeeping().routines().forEach(routine -> wanted.add(keyOf(routine)));
    List<RecordUpdate> updates = new ArrayList<>();
    for (KeyValue stored : store.records(PREFIX).toList()) {
      if (!wanted.remove(stored.key())) {
        updates.add(new RecordUpdate(stored.key(), stored.value(), null));
      }
    }
    wanted.forEach(key -> updates.add(new RecordUpdate(key, null, fresh().encode())));
    if (!updates.isEmpty()) {
      // If this loses, a newer policy or another server's adoption has come first.
      updates.add(version.guard());
      store.updateRecords(updates);
    }
  }

  /** Lets every running turn lapse now. For a server that takes over the schedules from another. */
  public void releaseTurns() {
    for (KeyValue stored : store.records(PREFIX).toList()) {
      RoutineState state = RoutineState.decode(stored.value());
      if (state.leaseMillis() > 0) {
        Bytes lapsed = state.withTurn(state.target(), state.tries(), 0).encode();
        // If this loses, the turn has ended.
        store.updateRecords(List.of(new RecordUpdate(stored.key(), stored.value(), lapsed)));
      }
    }
  }

  /** Takes the routine's next turn, if one is due and none is running. */
  public Optional<Turn> claim(Routine routine) {
    Bytes key = keyOf(routine);
    Bytes stored = store.record(key);
    RoutineState next = stored == null ? fresh() : advance(routine, RoutineState.decode(stored));
    if (next == null
        || !store.updateRecords(List.of(new RecordUpdate(key, stored, next.encode())))
        || next.tries() == 0) {
      return Optional.empty();
    }
    return Optional.of(new Turn(routine, next));
  }

  /** Null while nothing is to change. */
  private @Nullable RoutineState advance(Routine routine, RoutineState state) {
    long now = clock.millis();
    if (state.stage() != RoutineState.Stage.IN_ROUND) {
      // A clock that was once far ahead must not put the routine off for years.
      if (state.sinceMillis() > now + LEASE.toMillis()) {
        return RoutineState.of(state.stage(), now);
      }
      return now < state.sinceMillis() + routine.every().toMillis()
          ? null
          : firstTurn(routine, RoutineState.of(RoutineState.Stage.IN_ROUND, now));
    }
    if (now < state.leaseMillis() && state.leaseMillis() <= now + 2 * LEASE.toMillis()) {
      return null;
    }
    return state.tries() > 0 && state.tries() < MAX_TRIES
        ? state.withTurn(state.target(), state.tries() + 1, leaseEnd())
        : nextTurn(routine, state);
  }

  private RoutineState firstTurn(Routine routine, RoutineState round) {
    return routine instanceof Routine.OfTables
        ? nextTurn(routine, round)
        : round.withTurn(null, 1, leaseEnd());
  }

  private RoutineState nextTurn(Routine routine, RoutineState round) {
    Optional<Target> next =
        routine instanceof Routine.OfTables ofTables
            ? targets.next(ofTables, round.target())
            : Optional.empty();
    return next.map(target -> round.withTurn(target, 1, leaseEnd()))
        .orElseGet(() -> RoutineState.of(RoutineState.Stage.RESTING, round.sinceMillis()));
  }

  private RoutineState fresh() {
    return RoutineState.of(RoutineState.Stage.NEW, clock.millis());
  }

  private long leaseEnd() {
    return clock.millis() + LEASE.toMillis();
  }

  private static Bytes keyOf(Routine routine) {
    return new Encoder().raw(PREFIX).raw(Bytes.utf8(routine.id())).toBytes();
  }

  /**
   * The right to run one job. A turn that is neither renewed nor finished is given out once more.
   * For one thread.
   */
  public final class Turn {
    private final Routine routine;
    private RoutineState held;

    private Turn(Routine routine, RoutineState held) {
      this.routine = routine;
      this.held = held;
    }

    public Routine routine() {
      return routine;
    }

    /** Present for a routine of tables. */
    public Optional<Target> target() {
      return Optional.ofNullable(held.target());
    }

    /** To be called often while the job waits or runs. It seldom writes. */
    public void renew() {
      if (Math.abs(leaseEnd() - held.leaseMillis()) > LEASE.toMillis() / 2) {
        replace(held.withTurn(held.target(), held.tries(), leaseEnd()));
      }
    }

    /** Whether the job succeeded or not: one that failed waits for the next round. */
    public void finish() {
      replace(held.withTurn(held.target(), 0, 0));
    }

    /**
     * For a server that stops in good order. The turn is free at once, and this try does not count.
     */
    public void giveBack() {
      replace(held.withTurn(held.target(), 1, 0));
    }

    // It loses when the routine was removed, or the lease lapsed and another server took the turn.
    private void replace(RoutineState next) {
      if (store.updateRecords(
          List.of(new RecordUpdate(keyOf(routine), held.encode(), next.encode())))) {
        held = next;
      }
    }
  }
}
