package io.moraine.core.write;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Threads that read and write the files of one request side by side. */
public final class FileWorkers implements AutoCloseable {
  private static final int THREADS = 32;
  private static final int THREADS_PER_REQUEST = 12;

  /** With every thread busy, the caller does the work itself, so nothing queues or deadlocks. */
  private final ExecutorService pool =
      new ThreadPoolExecutor(
          0,
          THREADS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          task -> {
            Thread thread = new Thread(task, "moraine-files");
            thread.setDaemon(true);
            return thread;
          },
          (task, executor) -> task.run());

  private final int threadsPerCall;

  public FileWorkers() {
    this(THREADS_PER_REQUEST);
  }

  public FileWorkers(int threadsPerCall) {
    this.threadsPerCall = threadsPerCall;
  }

  /** The results in order. After a failure no more are started, and none is left running. */
  public <T, R> List<R> map(List<T> items, Function<T, R> work) {
    if (items.size() <= 1) {
      return items.stream().map(work).toList();
    }
    var results = new AtomicReferenceArray<R>(items.size());
    AtomicInteger next = new AtomicInteger();
    Runnable worker =
        () -> {
          try {
            for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement()) {
              results.set(i, work.apply(items.get(i)));
            }
          } finally {
            next.set(items.size());
          }
        };
    // Work that finds its files in a cache is often done before all helpers are called.
    List<CompletableFuture<Void>> shares = new ArrayList<>();
    while (shares.size() < Math.min(items.size(), threadsPerCall) - 1
        && next.get() < items.size()) {
      shares.add(CompletableFuture.runAsync(worker, pool));
    }
    shares.add(CompletableFuture.runAsync(worker, Runnable::run));
    try {
      CompletableFuture.allOf(shares.toArray(CompletableFuture[]::new)).join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    return IntStream.range(0, items.size()).mapToObj(results::get).toList();
  }

  @Override
  public void close() {
    pool.shutdown();
  }
}
