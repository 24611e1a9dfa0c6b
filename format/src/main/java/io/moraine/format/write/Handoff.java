package io.moraine.format.write;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs steps, in order, on a thread of its own. Few wait at a time, and none follows a failure. */
final class Handoff implements AutoCloseable {
  private static final int MAX_WAITING = 4;

  private final ExecutorService thread =
      Executors.newSingleThreadExecutor(
          work -> {
            Thread worker = new Thread(work, "moraine-writer");
            worker.setDaemon(true);
            return worker;
          });
  private final Deque<CompletableFuture<?>> waiting = new ArrayDeque<>();
  private volatile boolean isStopped;

  /** Throws what an earlier step threw. */
  void add(Runnable step) {
    waiting.add(CompletableFuture.runAsync(() -> run(step), thread));
    awaitAllBut(MAX_WAITING);
  }

  void await() {
    awaitAllBut(0);
  }

  /** Returns when no step runs any more. */
  @Override
  public void close() {
    isStopped = true;
    waiting.forEach(sent -> sent.exceptionally(failure -> null).join());
    thread.shutdown();
  }

  private void run(Runnable step) {
    if (!isStopped) {
      try {
        step.run();
      } catch (RuntimeException | Error e) {
        isStopped = true;
        throw e;
      }
    }
  }

  private void awaitAllBut(int count) {
    try {
      while (waiting.size() > count) {
        waiting.remove().join();
      }
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException thrown ? thrown : e;
    }
  }
}
