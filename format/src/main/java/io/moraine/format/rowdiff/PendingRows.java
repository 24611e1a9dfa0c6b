package io.moraine.format.rowdiff;

import io.moraine.format.cells.Meter;
import java.util.Arrays;

/**
 * A hash table of the rows that wait for an equal one from the other side. It holds no object for a
 * row, and stays small while both sides bring their rows in much the same order.
 */
final class PendingRows {
  private static final int HIGH = 0;
  private static final int LOW = 1;
  private static final int ROW = 2;

  /** Its halves are the next entry of the bucket, and the next waiting row with the same hash. */
  private static final int LINKS = 3;

  private static final int STRIDE = 4;
  private static final int NONE = 0;
  private static final int ENTRY_BYTES = STRIDE * Long.BYTES + Integer.BYTES;
  private static final int MIN_CAPACITY = 4;
  private static final int MAX_CAPACITY = 1 << 26;

  private final int maxCapacity;
  private final Meter meter;
  private long[] entries = new long[MIN_CAPACITY * STRIDE];
  private int[] buckets = new int[MIN_CAPACITY];
  private int used = 1;
  private int free = NONE;

  /** Receives a row's hash and id. */
  interface Sink {
    void accept(long high, long low, long row);
  }

  PendingRows(long memoryBytes, Meter meter) {
    this.maxCapacity = (int) Math.min(MAX_CAPACITY, memoryBytes / ENTRY_BYTES);
    this.meter = meter;
  }

  /** False if one more row would not fit. */
  boolean makeRoom() {
    return free != NONE || used < buckets.length || grow();
  }

  /** Cancels a waiting row of the other side and returns true, or else adds this one. */
  boolean cancelOrAdd(long high, long low, long row) {
    int bucket = (int) high & (buckets.length - 1);
    int previous = NONE;
    int at = buckets[bucket];
    while (at != NONE && (entries[at + HIGH] != high || entries[at + LOW] != low)) {
      previous = at;
      at = next(at);
    }
    if (at == NONE) {
      buckets[bucket] = allocate(high, low, row, buckets[bucket], NONE);
      return false;
    } else if (Sieve.isAfter(entries[at + ROW]) == Sieve.isAfter(row)) {
      link(at, next(at), allocate(high, low, row, NONE, twin(at)));
      return false;
    } else if (twin(at) != NONE) {
      int twin = twin(at);
      link(at, next(at), twin(twin));
      release(twin);
    } else {
      if (previous == NONE) {
        buckets[bucket] = next(at);
      } else {
        link(previous, next(at), twin(previous));
      }
      release(at);
    }
    return true;
  }

  /** Passes on every waiting row, and is then empty. */
  void drain(Sink sink) {
    for (int first : buckets) {
      for (int at = first; at != NONE; at = next(at)) {
        for (int same = at; same != NONE; same = twin(same)) {
          sink.accept(entries[same + HIGH], entries[same + LOW], entries[same + ROW]);
        }
      }
    }
    Arrays.fill(buckets, NONE);
    used = 1;
    free = NONE;
  }

  private boolean grow() {
    int capacity = buckets.length * 2;
    if (capacity > maxCapacity) {
      return false;
    }
    meter.hold((long) buckets.length * ENTRY_BYTES);
    entries = Arrays.copyOf(entries, capacity * STRIDE);
    int[] old = buckets;
    buckets = new int[capacity];
    for (int first : old) {
      for (int at = first; at != NONE; ) {
        int following = next(at);
        int bucket = (int) entries[at + HIGH] & (capacity - 1);
        link(at, buckets[bucket], twin(at));
        buckets[bucket] = at;
        at = following;
      }
    }
    return true;
  }

  private int allocate(long high, long low, long row, int next, int twin) {
    int at = free;
    if (at == NONE) {
      at = STRIDE * used++;
    } else {
      free = next(at);
    }
    entries[at + HIGH] = high;
    entries[at + LOW] = low;
    entries[at + ROW] = row;
    link(at, next, twin);
    return at;
  }

  private void release(int at) {
    link(at, free, NONE);
    free = at;
  }

  private void link(int at, int next, int twin) {
    entries[at + LINKS] = (long) next << Integer.SIZE | twin;
  }

  private int next(int at) {
    return (int) (entries[at + LINKS] >>> Integer.SIZE);
  }

  private int twin(int at) {
    return (int) entries[at + LINKS];
  }
}
