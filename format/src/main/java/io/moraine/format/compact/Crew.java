package io.moraine.format.compact;

import io.moraine.format.upkeep.JobMonitor;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The threads that rewrite groups. The first failure, or a cancellation, stops them all. */
final class Crew {
  private final JobMonitor monitor;
  private final long totalRows;
  private final AtomicLong doneRows = new AtomicLong();
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  Crew(JobMonitor monitor, long totalRows) {
    this.monitor = monitor;
    this.totalRows = totalRows;
  }

  /** Returns, or throws, only when no thread writes any more. */
  void forEach(List<Group> groups, int threads, Consumer<Group> work) {
    Queue<Group> waiting = new ConcurrentLinkedQueue<>(groups);
    Runnable shift =
        () -> {
          try {
            for (Group group = waiting.poll(); group != null; group = waiting.poll()) {
              advance(0);
              work.accept(group);
            }
          } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
          }
        };
    List<CompletableFuture<Void>> others = new ArrayList<>();
    for (int count = 1; count < threads; count++) {
      others.add(CompletableFuture.runAsync(shift, Crew::startThread));
    }
    shift.run();
    others.forEach(CompletableFuture::join);
    Throwable first = failure.get();
    if (first instanceof Error error) {
      throw error;
    } else if (first != null) {
      throw (RuntimeException) first;
    }
  }

  /** Counts rows as read, and throws if the work is to stop. */
  void advance(long rows) {
    if (failure.get() != null) {
      throw new CancellationException("Another part of the compaction failed");
    }
    try {
      monitor.advance(Compaction.REWRITING, doneRows.addAndGet(rows), totalRows);
    } catch (RuntimeException e) {
      // On its way up, a reader would take it for a fault of the file.
      failure.compareAndSet(null, e);
      throw e;
    }
  }

  private static void startThread(Runnable work) {
    Thread thread = new Thread(work, "moraine-compaction");
    thread.setDaemon(true);
    thread.start();
  }
}
