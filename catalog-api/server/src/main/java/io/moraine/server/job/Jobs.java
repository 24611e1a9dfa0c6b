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
import io.moraine.format.text.Phrases;
import io.moraine.server.records.Cluster;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Starts, finds and cancels jobs. A job is on record before it can have any effect. */
@Singleton
public final class Jobs {
  private static final Logger LOG = Logger.getLogger(Jobs.class);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(4);

  private final JobLog log;
  private final JobRunner runner;
  private final Cluster cluster;
  private final List<Consumer<Job>> endListeners = new CopyOnWriteArrayList<>();
  private final Map<String, LiveJob> live = new ConcurrentHashMap<>();

  /** Their ends could not be written. They stay live until they are. */
  private final Map<String, Job> unrecorded = new ConcurrentHashMap<>();

  Jobs(JobLog log, Cluster cluster, Catalog catalog) {
    this.cluster = cluster;
    this.log = log;
    runner = new JobRunner(catalog.settings().limits());
  }

  public synchronized Job start(Task task, Caller caller) {
    runner.checkRoom();
    return submit(task, new LiveJob.Origin(caller.name(), false, cluster.process())).toJob();
  }

  /** A full queue does not refuse it, since the scheduler has only a few jobs at any time. */
  synchronized LiveJob startScheduled(Task task, Caller caller) {
    return submit(task, new LiveJob.Origin(caller.name(), true, cluster.process()));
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

  /** This server's jobs that wait or run. It does not read the database. */
  public List<Job> live() {
    return live.values().stream()
        .map(LiveJob::toJob)
        .filter(job -> !job.state().hasEnded())
        .toList();
  }

  /** The listener is told of each job that ends on this server. It must not throw. */
  public void onEnd(Consumer<Job> listener) {
    endListeners.add(listener);
  }

  /** The newest first. */
  public Paging.Result<Job> list(
      @Nullable JobKind kind, @Nullable JobState state, @Nullable String author, Paging paging) {
    Paging.Result<Job> page =
        log.page(kind, state, author, paging)
            .map(kept -> Optional.ofNullable(live.get(kept.id())).map(LiveJob::toJob).orElse(kept));
    return new Paging.Result<>(
        page.items().stream().filter(job -> state == null || job.state() == state).toList(),
        page.nextToken());
  }

  /** Leaves a job that has ended as it is. */
  public synchronized Job cancel(String id, Caller caller) {
    LiveJob job = live.get(id);
    if (job != null) {
      cancel(job, caller.name());
      return job.toJob();
    }
    if (!get(id).state().hasEnded()) {
      log.askToCancel(id, caller.name());
    }
    return get(id);
  }

  private void cancel(LiveJob job, String name) {
    job.noteCancelledBy(name);
    runner.cancel(job.run());
  }

  void interrupt(LiveJob job) {
    runner.interrupt(job.run());
  }

  /** Tells the other servers how far this one's jobs are, and does what they have asked of it. */
  void exchangeNews() {
    List<LiveJob> own = List.copyOf(live.values());
    if (own.isEmpty()) {
      return;
    }
    String process = cluster.process();
    Map<String, String> cancellations = log.cancellations(process);
    for (LiveJob job : own) {
      String canceller = cancellations.get(job.id());
      if (!job.process().equals(process)) {
        // The others have reported it as interrupted already.
        interrupt(job);
      } else if (canceller != null) {
        cancel(job, canceller);
      }
      Job news = job.toJob();
      if (news.state() == JobState.RUNNING) {
        log.update(news);
      }
    }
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
    try {
      log.add(
          origin.process(),
          id -> {
            LiveJob job = new LiveJob(id, task, origin, Clock.systemUTC(), this::record);
            made.set(job);
            return job.toJob();
          });
    } catch (RuntimeException e) {
      // Its record may have been written, and would say "queued" for as long as this server runs.
      Optional.ofNullable(made.get())
          .ifPresent(
              lost ->
                  unrecorded.put(
                      lost.id(), JobRow.unfinished(lost.toJob(), JobState.INTERRUPTED, null)));
      throw e;
    }
    LiveJob job = requireNonNull(made.get());
    // An embedded database that failed can give an id out again.
    unrecorded.remove(job.id());
    live.put(job.id(), job);
    runner.submit(task.kind().lane(), job.run());
    return job;
  }

  private void record(Job job) {
    if (job.state().hasEnded()) {
      endListeners.forEach(listener -> listener.accept(job));
    }

    if (job.error() != null && job.scheduled()) {
      LOG.warnf(
          "The scheduled job %s (%s) failed: %s",
          job.id(), job.kind(), Phrases.oneLine(job.error().message()));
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
