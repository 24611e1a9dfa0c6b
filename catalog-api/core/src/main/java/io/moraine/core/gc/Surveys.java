package io.moraine.core.gc;

import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Fence;
import io.moraine.core.revision.Revisions;
import io.moraine.core.write.FileWorkers;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.storage.Warehouse;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.VersionStore;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/** Starts surveys of one catalog, one at a time: what one counts on, another might delete. */
public final class Surveys {
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(200);

  final VersionStore store;
  final Revisions revisions;
  final Warehouse warehouse;
  private final MetadataFiles files;
  private final Limits limits;
  private final Lock turn = new ReentrantLock(true);
  private final SurveyLease lease;

  public Surveys(
      VersionStore store,
      Revisions revisions,
      Warehouse warehouse,
      MetadataFiles files,
      Limits limits) {
    this.store = store;
    this.revisions = revisions;
    this.warehouse = warehouse;
    this.files = files;
    this.limits = limits;
    lease = new SurveyLease(store, store.clock());
  }

  /**
   * One run's view of the catalog.
   *
   * @param store all that the run writes goes through it, or through its fence
   */
  record Survey(
      VersionStore store,
      Fingerprints memory,
      CommitSurvey commits,
      FileSurvey files,
      JobMonitor monitor) {
    Fence fence() {
      return new Fence(store);
    }
  }

  /** {@code onProblem} hears of whatever is missing or damaged, on any thread, and may throw. */
  <R> R run(JobMonitor monitor, Consumer<String> onProblem, Function<Survey, R> work) {
    turn.lock();
    try {
      if (!store.isShared()) {
        return survey(store, monitor, onProblem, work);
      }
      try (SurveyLease.Held held = awaitLease(monitor)) {
        try {
          return survey(held.store(), monitor, onProblem, work);
        } finally {
          // What it found missing may be what another server has deleted by right.
          held.require();
        }
      }
    } finally {
      turn.unlock();
    }
  }

  /** Runs work on the store of several servers, unless one of them is surveying it. */
  void ifIdle(Consumer<VersionStore> work) {
    if (turn.tryLock()) {
      try {
        lease
            .tryTake()
            .ifPresent(
                taken -> {
                  try (taken) {
                    work.accept(taken.store());
                  }
                });
      } finally {
        turn.unlock();
      }
    }
  }

  private SurveyLease.Held awaitLease(JobMonitor monitor) {
    Optional<SurveyLease.Held> held = lease.tryTake();
    while (held.isEmpty()) {
      monitor.advance("Waiting for another server", 0, JobMonitor.UNKNOWN);
      LockSupport.parkNanos(LOOK_INTERVAL.toNanos());
      held = lease.tryTake();
    }
    return held.get();
  }

  private <R> R survey(
      VersionStore writable,
      JobMonitor monitor,
      Consumer<String> onProblem,
      Function<Survey, R> work) {
    Fingerprints memory = new Fingerprints(limits);
    try (ScratchFolder scratch = new ScratchFolder();
        FileWorkers workers = new FileWorkers(limits.of(Limit.JOB_THREADS));
        CommitSurvey commits =
            new CommitSurvey(store, revisions.fence(), memory, scratch, monitor, onProblem);
        FileSurvey found =
            new FileSurvey(warehouse, files, memory, scratch, workers, monitor, onProblem)) {
      return work.apply(new Survey(writable, memory, commits, found, monitor));
    }
  }
}
