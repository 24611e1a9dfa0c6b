package io.moraine.server.job;

import static java.util.Objects.requireNonNull;

import io.moraine.client.api.Job;
import io.moraine.client.api.JobState;
import io.moraine.core.Catalog;
import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.job.JobRunner;
import io.moraine.core.revision.Paging;
import io.moraine.core.write.Caller;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Starts, finds and cancels jobs. A job is on record before it can have any effect. */
@Singleton
public final class Jobs {
  private static final Logger LOG = Logger.getLogger(Jobs.class);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(4);

  private final JobLog log;
  private final JobRunner runner;
  private final Map<String, LiveJob> live = new ConcurrentHashMap<>();

  /** Their ends could not be written. They stay live until they are. */
  private final Map<String, Job> unrecorded = new ConcurrentHashMap<>();

  Jobs(JobLog log, Catalog catalog) {
    this.log = log;
    runner = new JobRunner(catalog.settings().limits());
  }

  public synchronized Job start(Task task, Caller caller) {
    runner.checkRoom();
    return submit(task, new LiveJob.Origin(caller.name(), false)).toJob();
  }

  /** A full queue does not refuse it, since the scheduler has only a few jobs at any time. */
  synchronized LiveJob startScheduled(Task task, Caller caller) {
    return submit(task, new LiveJob.Origin(caller.name(), true));
  }

  public Job get(String id) {
    return Optional.ofNullable(live.get(id))
        .map(LiveJob::toJob)
        .or(() -> log.find(id))
        .orElseThrow(
            () ->
                new CatalogException(ErrorCode.JOB_NOT_FOUND, "There is no job '%s'".formatted(id))
                    .withHint("`moraine jobs` lists those that are kept."));
  }

  /** The newest first. */
  public Paging.Result<Job> list(@Nullable JobKind kind, @Nullable JobState state, Paging paging) {
    Paging.Result<Job> page =
        log.page(kind, state, paging)
            .map(kept -> Optional.ofNullable(live.get(kept.id())).map(LiveJob::toJob).orElse(kept));
    return new Paging.Result<>(
        page.items().stream().filter(job -> state == null || job.state() == state).toList(),
        page.nextToken());
  }

  /** Leaves a job that has ended as it is. */
  public synchronized Job cancel(String id, Caller caller) {
    LiveJob job = live.get(id);
    if (job == null) {
      return get(id);
    }
    job.noteCancelledBy(caller.name());
    runner.cancel(job.run());
    return job.toJob();
  }

  void stop() throws InterruptedException {
    if (!runner.close(STOP_TIMEOUT)) {
      LOG.warn("A job did not stop in time, and is cut off");
    }
  }

  /** Throws while the database still fails. */
  void recordMissedEnds() {
    for (Job job : List.copyOf(unrecorded.values())) {
      log.update(job);
      unrecorded.remove(job.id());
      live.remove(job.id());
    }
  }

  private LiveJob submit(Task task, LiveJob.Origin origin) {
    AtomicReference<LiveJob> made = new AtomicReference<>();
    log.add(
        id -> {
          LiveJob job = new LiveJob(id, task, origin, Clock.systemUTC(), this::record);
          made.set(job);
          return job.toJob();
        });
    LiveJob job = requireNonNull(made.get());
    live.put(job.id(), job);
    runner.submit(task.kind().lane(), job.run());
    return job;
  }

  private void record(Job job) {
    if (job.error() != null && job.scheduled()) {
      LOG.warnf(
          "The scheduled job %s (%s) failed: %s",
          job.id(), job.kind(), job.error().message().replaceAll("\\p{Cc}+", " "));
    }
    try {
      log.update(job);
      if (job.state().hasEnded()) {
        live.remove(job.id());
      }
    } catch (RuntimeException | OutOfMemoryError e) {
      LOG.errorf("The state of job %s was not recorded: %s", job.id(), e.getMessage());
      if (job.state().hasEnded()) {
        unrecorded.put(job.id(), job);
      }
    }
  }
}
