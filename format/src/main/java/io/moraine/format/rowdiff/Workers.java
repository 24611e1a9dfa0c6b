package io.moraine.format.rowdiff;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The threads of one diff. With a single one, the caller does the work itself. */
final class Workers implements AutoCloseable {
  private final @Nullable ExecutorService pool;

  Workers(int threads) {
    pool = threads > 1 ? Executors.newFixedThreadPool(threads) : null;
  }

  <T> CompletableFuture<T> start(Supplier<T> work) {
    return pool == null
        ? CompletableFuture.completedFuture(work.get())
        : CompletableFuture.supplyAsync(work, pool);
  }

  /** Throws what the work threw. */
  static <T> T await(CompletableFuture<T> result) {
    try {
      return result.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  <T, R> List<R> map(List<T> items, Function<T, R> work) {
    List<CompletableFuture<R>> results =
        items.stream().map(item -> start(() -> work.apply(item))).toList();
    return results.stream().map(Workers::await).toList();
  }

  /** After a failure, drops the work that has not started. */
  @Override
  public void close() {
    if (pool != null) {
      pool.shutdownNow();
    }
  }
}
