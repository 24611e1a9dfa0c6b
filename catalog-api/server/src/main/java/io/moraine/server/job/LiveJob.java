package io.moraine.server.job;

import io.moraine.client.api.ApiError;
import io.moraine.client.api.Job;
import io.moraine.client.api.JobProgress;
import io.moraine.client.api.JobState;
import io.moraine.core.job.Ending;
import io.moraine.core.job.Run;
import io.moraine.core.job.Target;
import java.time.Clock;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job of this process, until its end is on record. */
final class LiveJob {
  /** Who started a job, and the name that this server had then. */
  record Origin(String author, boolean scheduled, String process) {}

  private final String id;
  private final Task task;
  private final Origin origin;
  private final Clock clock;
  private final Run run;
  private final Instant submittedAt;
  private final CompletableFuture<JobState> ended = new CompletableFuture<>();

  private JobState state = JobState.QUEUED;
  private @Nullable Instant startedAt;
  private @Nullable Instant endedAt;
  private @Nullable String cancelledBy;
  private Task.@Nullable Report report;
  private @Nullable ApiError error;

  /** {@code record} is told when the job starts and when it ends, and must not fail. */
  LiveJob(String id, Task task, Origin origin, Clock clock, Consumer<Job> record) {
    this.id = id;
    this.task = task;
    this.origin = origin;
    this.clock = clock;
    submittedAt = now();
    run =
        new Run(
            monitor -> {
              start();
              record.accept(toJob());
              keep(task.work().apply(monitor));
            },
            ending -> {
              end(
                  ending.failure() != null && isProcessEnding()
                      ? new Ending(Ending.Kind.INTERRUPTED, null)
                      : ending);
              Job job = toJob();
              record.accept(job);
              ended.complete(job.state());
            });
  }

  String id() {
    return id;
  }

  String process() {
    return origin.process();
  }

  Run run() {
    return run;
  }

  CompletableFuture<JobState> ended() {
    return ended;
  }

  synchronized void noteCancelledBy(String name) {
    if (!state.hasEnded() && cancelledBy == null) {
      cancelledBy = name;
    }
  }

  synchronized Job toJob() {
    Target target = task.target();
    Task.Report finished = state.hasEnded() ? report : null;
    return new Job(
        id,
        task.kind().word(),
        state,
        target == null ? null : target.branch(),
        target == null ? null : target.table().toString(),
        task.dryRun(),
        task.options(),
        origin.author(),
        origin.scheduled(),
        submittedAt,
        startedAt,
        endedAt,
        finished != null ? null : run.progress().map(LiveJob::reply).orElse(null),
        cancelledBy,
        finished == null
            ? task.warnings()
            : Stream.concat(task.warnings().stream(), finished.warnings().stream()).toList(),
        finished == null ? null : finished.result(),
        error);
  }

  private synchronized void start() {
    state = JobState.RUNNING;
    startedAt = now();
  }

  private synchronized void keep(Task.Report finished) {
    report = finished;
  }

  private synchronized void end(Ending ending) {
    Throwable failure = ending.failure();
    if (failure != null) {
      error = ending.ranOutOfMemory() ? JobReports.outOfMemory() : JobReports.errorOf(failure);
    } else if (report != null) {
      error = report.error();
    }
    state = error == null ? JobState.valueOf(ending.kind().name()) : JobState.FAILED;
    endedAt = now();
  }

  /** From the signal on, a job can fail before it is told to stop: its temporary files go first. */
  private static boolean isProcessEnding() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException e) {
      return true;
    }
  }

  private Instant now() {
    return Instant.ofEpochMilli(clock.millis());
  }

  private static JobProgress reply(Run.Progress progress) {
    return new JobProgress(
        progress.phase(), progress.done(), progress.total() < 0 ? null : progress.total());
  }
}
