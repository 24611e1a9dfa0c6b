package io.moraine.core.write;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;

/** What writers are doing, for metrics. */
public final class Activity {
  private final LongAdder retries = new LongAdder();
  private final LongAdder commitConflicts = new LongAdder();
  private final LongAdder mergeConflicts = new LongAdder();
  private final AtomicInteger waiting = new AtomicInteger();
  private volatile BiConsumer<Move, Duration> listener = (move, time) -> {};

  /** Hears of each commit that lands, with the time since it came to its branch's gate. */
  public void onCommit(BiConsumer<Move, Duration> listener) {
    this.listener = listener;
  }

  /** How often a commit was made again because something that it read had moved. */
  public long retries() {
    return retries.sum();
  }

  /** Engines' commits whose requirements no longer held. */
  public long commitConflicts() {
    return commitConflicts.sum();
  }

  /** Merges and their kin that a conflict stopped, without dry runs. */
  public long mergeConflicts() {
    return mergeConflicts.sum();
  }

  /** The writers that are running or waiting, on all refs. */
  public int writers() {
    return waiting.get();
  }

  void committed(Move move, Duration time) {
    listener.accept(move, time);
  }

  public void mergeConflicted() {
    mergeConflicts.increment();
  }

  void commitConflicted() {
    commitConflicts.increment();
  }

  void retried() {
    retries.increment();
  }

  void addWriters(int change) {
    waiting.addAndGet(change);
  }
}
