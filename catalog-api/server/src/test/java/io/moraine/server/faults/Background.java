package io.moraine.server.faults;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs each task on a thread of its own, as the common pool may have only one. */
final class Background {
  private Background() {}

  static <T> CompletableFuture<T> call(Supplier<T> task) {
    return CompletableFuture.supplyAsync(task, work -> new Thread(work).start());
  }

  static <T> CompletableFuture<Void> forEach(List<T> items, Consumer<T> task) {
    return CompletableFuture.allOf(
        items.stream()
            .map(
                item ->
                    CompletableFuture.runAsync(
                        () -> task.accept(item), work -> new Thread(work).start()))
            .toArray(CompletableFuture[]::new));
  }
}
