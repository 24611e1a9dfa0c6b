package io.moraine.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/** Durations of one kind of request. Several threads may add to it. */
final class Timings {
  private final List<Long> nanos = Collections.synchronizedList(new ArrayList<>());

  <T> T time(Supplier<T> request) {
    long start = System.nanoTime();
    T result = request.get();
    nanos.add(System.nanoTime() - start);
    return result;
  }

  int count() {
    return nanos.size();
  }

  double medianMillis() {
    return List.copyOf(nanos).stream().sorted().skip(count() / 2).findFirst().orElseThrow() / 1e6;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "median %.0f ms, slowest %.0f ms, of %d",
        medianMillis(),
        Collections.max(List.copyOf(nanos)) / 1e6,
        count());
  }
}
