package io.moraine.server.job;

import static java.util.Objects.requireNonNull;

import io.moraine.client.api.JobState;
import io.moraine.core.Catalog;
import io.moraine.core.job.Lane;
import io.moraine.core.job.Schedules;
import io.moraine.core.policy.Housekeeping;
import io.moraine.core.policy.Policies;
import io.moraine.core.policy.Policy;
import io.moraine.core.policy.Routine;
import io.moraine.core.write.Caller;
import io.moraine.server.records.Cluster;
import io.moraine.versionstore.ref.RefName;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Starts the jobs that are due. It has at most one routine's job in each lane, and one job that
 * expires branches: so nothing piles up, and a person's job waits behind one of them at most. Of
 * several servers, only the leader starts any.
 */
@Singleton
public final class Scheduler {
  private static final Logger LOG = Logger.getLogger(Scheduler.class);
  private static final Caller CALLER = Caller.named("moraine");
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMinutes(1);

  /** PostgreSQL is back from a restart sooner than a disk gets room. */
  private static final Duration PAUSE_IN_CLUSTER = Duration.ofSeconds(10);

  private record Started(Schedules.Turn turn, Housekeeping policy, LiveJob job) {
    CompletableFuture<JobState> ended() {
      return job.ended();
    }
  }

  private final Catalog catalog;
  private final Tasks tasks;
  private final Jobs jobs;
  private final Cluster cluster;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, task -> new Thread(task, "moraine-scheduler"), new ThreadPoolExecutor.DiscardPolicy());

  // Only that thread uses the rest.
  private final BranchWatch branches;
  private final Map<Lane, Started> started = new EnumMap<>(Lane.class);
  private final Map<String, Long> failedAtNanos = new HashMap<>();
  private final Deque<Routine> routines = new ArrayDeque<>();
  private @Nullable LiveJob expiring;
  private boolean hasTurnsToRelease;
  private long adoptedVersion = -1;
  private long term = Cluster.NO_TERM;

  Scheduler(Catalog catalog, Tasks tasks, Jobs jobs, Cluster cluster) {
    this.cluster = cluster;
    this.catalog = catalog;
    this.tasks = tasks;
    this.jobs = jobs;
    branches = new BranchWatch(catalog.lifetimes(), Clock.systemUTC());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A tick handles its own failures.
  void start(@Observes StartupEvent event) {
    thread.scheduleWithFixedDelay(
        this::tick, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
  }

  void stop(@Observes ShutdownEvent event) throws InterruptedException {
    thread.shutdown();
    boolean hasStopped = thread.awaitTermination(TICK.toMillis(), TimeUnit.MILLISECONDS);
    jobs.stop();
    if (hasStopped) {
      attempt("Ending the schedules' turns", this::settleTurns);
    }
  }

  /** Tells it of a lifetime that was just set or removed. */
  public void expect(Instant expiry) {
    thread.execute(() -> branches.lookBy(expiry));
  }

  private void tick() {
    attempt("Recording jobs", jobs::recordMissedEnds);
    if (cluster.isShared()) {
      attempt("Exchanging news of jobs", jobs::exchangeNews);
      followTerm();
      if (term == Cluster.NO_TERM) {
        return;
      }
      if (hasTurnsToRelease) {
        attempt("Taking over the schedules", this::releaseTurns);
      }
      if (hasTurnsToRelease) {
        // Later, the turns that this server has begun would be released too.
        return;
      }
      attempt("Ending an abandoned sweep", catalog.collector()::endAbandonedSweep);
    }
    attempt("Ending the schedules' turns", this::settleTurns);
    attempt("Reading the schedules", this::adoptPolicy);
    attempt("Expiring branches", this::expireBranches);
    for (Routine routine : List.copyOf(routines)) {
      if (!thread.isShutdown() && !started.containsKey(JobKind.of(routine).lane())) {
        attempt("The schedule '%s'".formatted(routine.id()), () -> takeTurn(routine));
      }
    }
  }

  /** Whoever leads next gives out the running turns again, so their jobs stop here. */
  private void followTerm() {
    long current = cluster.term();
    if (current == term) {
      return;
    }
    term = current;
    started.values().forEach(run -> jobs.interrupt(run.job()));
    started.clear();
    Optional.ofNullable(expiring).ifPresent(jobs::interrupt);
    adoptedVersion = -1;
    routines.clear();
    hasTurnsToRelease = current != Cluster.NO_TERM;
    if (hasTurnsToRelease) {
      failedAtNanos.clear();
    }
  }

  private void releaseTurns() {
    catalog.schedules().releaseTurns();
    hasTurnsToRelease = false;
  }

  private void adoptPolicy() {
    Policies.Version version = catalog.policies().current();
    if (version.number() != adoptedVersion) {
      Housekeeping policy = version.policy().housekeeping();
      // Whoever corrects a retention that was too short must not see the old one at work.
      started.values().stream()
          .filter(run -> !policy.stillWants(run.turn().routine(), run.policy()))
          .forEach(run -> jobs.cancel(run.job().id(), Caller.named("a change of the policy")));
      routines.clear();
      catalog.schedules().adopt(version);
      routines.addAll(policy.routines());
      branches.lookBy(Instant.MIN);
      adoptedVersion = version.number();
    }
  }

  private void takeTurn(Routine routine) {
    Optional<Schedules.Turn> turn = catalog.schedules().claim(routine);
    if (turn.isPresent()) {
      // To the back, so that a routine with many tables does not keep the others waiting.
      routines.remove(routine);
      routines.add(routine);
      Housekeeping policy = catalog.policies().current().policy().housekeeping();
      LiveJob job = jobs.startScheduled(tasks.of(turn.get(), CALLER), CALLER);
      started.put(JobKind.of(routine).lane(), new Started(turn.get(), policy, job));
      whenEnded(job.ended(), state -> tick());
    }
  }

  /** The turn of an interrupted job is given out again. */
  private void settleTurns() {
    for (Lane lane : List.copyOf(started.keySet())) {
      Started job = requireNonNull(started.get(lane));
      if (!job.ended().isDone()) {
        job.turn().renew();
        continue;
      }
      if (job.ended().join() != JobState.INTERRUPTED) {
        job.turn().finish();
      } else {
        job.turn().giveBack();
      }
      started.remove(lane);
    }
  }

  private void expireBranches() {
    if (expiring != null && !expiring.ended().isDone()) {
      return;
    }
    Policy policy = catalog.policies().current().policy();
    List<RefName> due = branches.due(policy);
    if (!due.isEmpty()) {
      expiring = jobs.startScheduled(tasks.expireBranches(due, CALLER), CALLER);
      // A branch that moved just in time has a new time of expiry.
      whenEnded(
          expiring.ended(),
          state -> {
            if (state == JobState.SUCCEEDED) {
              branches.lookBy(Instant.MIN);
            }
          });
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The actions handle their own failures.
  private void whenEnded(CompletableFuture<JobState> ended, Consumer<JobState> action) {
    ended.thenAcceptAsync(action, thread);
  }

  /** A step that failed rests for a while, and the others go on. */
  private void attempt(String step, Runnable action) {
    long now = System.nanoTime();
    Duration pause = cluster.isShared() ? PAUSE_IN_CLUSTER : PAUSE_AFTER_FAILURE;
    failedAtNanos.values().removeIf(then -> now - then > pause.toNanos());
    if (failedAtNanos.containsKey(step)) {
      return;
    }
    try {
      action.run();
    } catch (RuntimeException | OutOfMemoryError e) {
      failedAtNanos.put(step, now);
      LOG.errorf("%s failed, and will be tried again: %s", step, e.getMessage());
    }
  }
}
