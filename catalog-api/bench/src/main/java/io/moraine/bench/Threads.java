package io.moraine.bench;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Runs one task on several threads. */
public final class Threads {
  private Threads() {}

  /** Gives each thread its number, and returns the seconds until the last has ended. */
  public static double run(int count, IntConsumer task) {
    ExecutorService pool = Executors.newFixedThreadPool(count);
    long start = System.nanoTime();
    try {
      CompletableFuture.allOf(
              IntStream.range(0, count)
                  .mapToObj(thread -> CompletableFuture.runAsync(() -> task.accept(thread), pool))
                  .toArray(CompletableFuture[]::new))
          .join();
      return (System.nanoTime() - start) / 1e9;
    } finally {
      pool.shutdownNow();
    }
  }

  /** The threads share {@code total} runs of a task, which is given its thread's number. */
  public static double share(int count, int total, IntConsumer task) {
    AtomicInteger left = new AtomicInteger(total);
    return run(
        count,
        thread -> {
          while (left.getAndDecrement() > 0) {
            task.accept(thread);
          }
        });
  }
}
