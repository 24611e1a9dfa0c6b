package io.moraine.core.gc;

import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.core.revision.Revisions;
import io.moraine.core.write.FileWorkers;
import io.moraine.format.metadata.MetadataFiles;
import io.moraine.format.spill.ScratchFolder;
import io.moraine.format.storage.Warehouse;
import io.moraine.format.upkeep.JobMonitor;
import io.moraine.versionstore.VersionStore;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;

/** Starts surveys of one catalog, one at a time: what one counts on, another might delete. */
public final class Surveys {
  final VersionStore store;
  final Revisions revisions;
  final Warehouse warehouse;
  final MetadataFiles files;
  final Limits limits;
  private final Lock turn = new ReentrantLock(true);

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
  }

  /** One run's view of the catalog. */
  record Survey(Fingerprints memory, CommitSurvey commits, FileSurvey files, JobMonitor monitor) {}

  /** {@code onProblem} hears of whatever is missing or damaged, on any thread, and may throw. */
  <R> R run(JobMonitor monitor, Consumer<String> onProblem, Function<Survey, R> work) {
    Fingerprints memory = new Fingerprints(limits);
    turn.lock();
    try (ScratchFolder scratch = new ScratchFolder();
        FileWorkers workers = new FileWorkers(limits.of(Limit.JOB_THREADS));
        CommitSurvey commits =
            new CommitSurvey(store, revisions.fence(), memory, scratch, monitor, onProblem);
        FileSurvey found =
            new FileSurvey(warehouse, files, memory, scratch, workers, monitor, onProblem)) {
      return work.apply(new Survey(memory, commits, found, monitor));
    } finally {
      turn.unlock();
    }
  }
}
