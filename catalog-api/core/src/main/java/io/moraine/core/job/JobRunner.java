package io.moraine.core.job;

import io.moraine.core.error.CatalogException;
import io.moraine.core.error.ErrorCode;
import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Runs jobs in the order of their arrival, one at a time in each lane. No thread is ever
 * interrupted, since that would close the files that it shares with others.
 */
public final class JobRunner {
  private static final Duration THREAD_IDLE_TIME = Duration.ofMinutes(1);

  private final Limits limits;
  private final Map<Lane, ThreadPoolExecutor> threads = new EnumMap<>(Lane.class);
  private final Map<Run, Runnable> waiting = new HashMap<>();
  private final Set<Run> running = new HashSet<>();
  private boolean isClosed;

  public JobRunner(Limits limits) {
    this.limits = limits;
  }

  /** To be called before a job is recorded and submitted, so that a refusal leaves no trace. */
  public synchronized void checkRoom() {
    checkOpen();
    if (waiting.size() >= limits.of(Limit.JOB_QUEUE)) {
      throw limits
          .exceeded(Limit.JOB_QUEUE, "%d jobs would be waiting".formatted(waiting.size() + 1))
          .withCode(ErrorCode.BUSY)
          .withHint("Nothing was started. `moraine jobs` lists them.");
    }
  }

  public synchronized void submit(Lane lane, Run run) {
    checkOpen();
    Runnable task = () -> execute(run);
    threads.computeIfAbsent(lane, JobRunner::newThread).execute(task);
    waiting.put(run, task);
  }

  /** A job that waits has ended when this returns. One that runs ends at its next report. */
  public void cancel(Run run) {
    stop(run, Ending.Kind.CANCELLED);
  }

  /** The same, for a job that nobody has cancelled and that this server must give up. */
  public void interrupt(Run run) {
    stop(run, Ending.Kind.INTERRUPTED);
  }

  private void stop(Run run, Ending.Kind reason) {
    run.stopAs(reason);
    synchronized (this) {
      Runnable task = waiting.remove(run);
      if (task == null) {
        return;
      }
      threads.values().forEach(thread -> thread.remove(task));
    }
    run.end(new Ending(reason, null));
  }

  /**
   * Stops the jobs that run, and forgets those that wait without a call of their own. Returns
   * whether all stopped in time.
   */
  public boolean close(Duration patience) throws InterruptedException {
    List<ThreadPoolExecutor> all;
    synchronized (this) {
      isClosed = true;
      waiting.clear();
      running.forEach(run -> run.stopAs(Ending.Kind.INTERRUPTED));
      all = List.copyOf(threads.values());
    }
    all.forEach(ThreadPoolExecutor::shutdown);
    long deadline = System.nanoTime() + patience.toNanos();
    for (ThreadPoolExecutor thread : all) {
      if (!thread.awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
        return false;
      }
    }
    return true;
  }

  private void execute(Run run) {
    synchronized (this) {
      if (waiting.remove(run) == null) {
        return;
      }
      running.add(run);
    }
    Ending ending = run.execute();
    synchronized (this) {
      running.remove(run);
    }
    run.end(ending);
  }

  private void checkOpen() {
    if (isClosed) {
      throw new CatalogException(ErrorCode.SHUTTING_DOWN, "The server is shutting down")
          .withHint("Nothing was started. Try again when it is back.");
    }
  }

  private static ThreadPoolExecutor newThread(Lane lane) {
    ThreadPoolExecutor executor =
        new ThreadPoolExecutor(
            1,
            1,
            THREAD_IDLE_TIME.toSeconds(),
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> {
              Thread thread =
                  new Thread(task, "moraine-jobs-" + lane.name().toLowerCase(Locale.ROOT));
              thread.setDaemon(true);
              return thread;
            });
    executor.allowCoreThreadTimeOut(true);
    return executor;
  }
}
