package io.moraine.versionstore;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Concurrency for tests. */
public final class Threads {
  private Threads() {}

  /** Runs numbered tasks, each on its own thread, and passes on a failure. */
  public static void inParallel(int count, IntConsumer task) {
    IntStream.range(0, count)
        .mapToObj(i -> CompletableFuture.runAsync(() -> task.accept(i), run -> start(run)))
        .toList()
        .forEach(CompletableFuture::join);
  }

  /** Starts a task, and returns once it waits for something or has ended. */
  public static <T> Future<T> startUntilWaiting(Callable<T> task) {
    FutureTask<T> result = new FutureTask<>(task);
    Thread thread = start(result);
    while (thread.getState() != Thread.State.WAITING && !result.isDone()) {
      LockSupport.parkNanos(100_000);
    }
    return result;
  }

  private static Thread start(Runnable task) {
    Thread thread = new Thread(task);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
