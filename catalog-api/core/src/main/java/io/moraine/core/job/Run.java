package io.moraine.core.job;

import io.moraine.format.upkeep.JobMonitor;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One job, from its place in the queue to its end. It stops only where it reports progress. */
public final class Run implements JobMonitor {
  /** The total is -1 while it is unknown. */
  public record Progress(String phase, long done, long total) {}

  private final Consumer<JobMonitor> work;
  private final Consumer<Ending> whenEnded;
  private final AtomicReference<Ending.@Nullable Kind> stop = new AtomicReference<>();
  private volatile @Nullable Progress progress;

  /** {@code whenEnded} is called once, and handles its own failures. */
  public Run(Consumer<JobMonitor> work, Consumer<Ending> whenEnded) {
    this.work = work;
    this.whenEnded = whenEnded;
  }

  public Optional<Progress> progress() {
    return Optional.ofNullable(progress);
  }

  @Override
  public void advance(String phase, long done, long total) {
    throwIfStopped();
    progress = new Progress(phase, done, total);
  }

  void stopAs(Ending.Kind reason) {
    stop.compareAndSet(null, reason);
  }

  Ending execute() {
    try {
      throwIfStopped();
      work.accept(this);
      return new Ending(Ending.Kind.SUCCEEDED, null);
    } catch (RuntimeException | Error e) {
      // An OutOfMemoryError too: what filled the heap went with the job's stack.
      Ending.Kind reason = stop.get();
      return reason != null && Ending.isCausedBy(e, CancellationException.class)
          ? new Ending(reason, null)
          : new Ending(Ending.Kind.FAILED, e);
    }
  }

  void end(Ending ending) {
    whenEnded.accept(ending);
  }

  private void throwIfStopped() {
    if (stop.get() != null) {
      throw new CancellationException("The job was stopped");
    }
  }
}
