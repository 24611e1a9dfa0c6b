package io.moraine.bench;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Durations of one kind of request. Several threads may add to it. */
public final class Timings {
  private final List<Long> nanos = Collections.synchronizedList(new ArrayList<>());

  /** Times a request again and again, after as many runs that do not count. */
  public static Timings warm(int count, IntConsumer request) {
    IntStream.range(0, count).forEach(request);
    Timings timings = new Timings();
    IntStream.range(count, 2 * count).forEach(i -> timings.run(() -> request.accept(i)));
    return timings;
  }

  public <T> T time(Supplier<T> request) {
    long start = System.nanoTime();
    T result = request.get();
    nanos.add(System.nanoTime() - start);
    return result;
  }

  public void run(Runnable request) {
    long start = System.nanoTime();
    request.run();
    nanos.add(System.nanoTime() - start);
  }

  public int count() {
    return nanos.size();
  }

  public double medianMillis() {
    return percentileMillis(50);
  }

  public double percentileMillis(int percent) {
    List<Long> sorted = List.copyOf(nanos).stream().sorted().toList();
    return sorted.get(Math.min(sorted.size() - 1, sorted.size() * percent / 100)) / 1e6;
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "median %.1f ms, slowest %.0f ms, of %d",
        medianMillis(),
        percentileMillis(100),
        count());
  }
}
