package io.moraine.core.gc;

import io.moraine.core.error.Limit;
import io.moraine.core.error.Limits;
import io.moraine.versionstore.encoding.Bytes;
import io.moraine.versionstore.encoding.Encoder;
import io.moraine.versionstore.encoding.Hash;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;

/**
 * A map from names to small numbers that takes about 26 bytes for each name, since it keeps only 96
 * bits of its SHA-256. Among a billion names, two collide once in 10^11 runs. For many threads.
 */
final class Fingerprints {
  private static final int SHARDS = 256;
  private static final int FIRST_SLOTS = 16;
  private static final long VALUE_BITS = 0xFFFFFFFFL;

  private final Limits limits;
  private final AtomicInteger views = new AtomicInteger();
  private final AtomicLong heapBytes = new AtomicLong();

  /** Small arrays grow one at a time, and need no large stretch of free heap. */
  private final List<Shard> shards = Stream.generate(Shard::new).limit(SHARDS).toList();

  Fingerprints(Limits limits) {
    this.limits = limits;
  }

  /** A map of its own, within the same bound on memory. */
  View newView() {
    return new View(views.incrementAndGet());
  }

  /** A name that was never given a value has 0. */
  final class View {
    private final int id;

    private View(int id) {
      this.id = id;
    }

    /** Returns the earlier value. */
    int update(Bytes name, IntUnaryOperator change) {
      ByteBuffer hash =
          ByteBuffer.wrap(Hash.of(new Encoder().number(id).raw(name).toBytes()).bytes().array());
      return shards
          .get(hash.get() & (SHARDS - 1))
          .update(hash.getLong(), hash.getLong() & ~VALUE_BITS, change);
    }

    int get(Bytes name) {
      return update(name, value -> value);
    }

    boolean has(Bytes name) {
      return get(name) != 0;
    }

    /** Whether the name is new. */
    boolean add(Bytes name) {
      return update(name, value -> 1) == 0;
    }
  }

  /**
   * Open addressing over pairs of longs. The second holds the value, and a slot whose value is 0 is
   * free.
   */
  private final class Shard {
    private long[] slots = new long[2 * FIRST_SLOTS];
    private int size;

    synchronized int update(long high, long low, IntUnaryOperator change) {
      int at = find(slots, high, low);
      int before = (int) slots[at + 1];
      int after = change.applyAsInt(before);
      if (after != 0) {
        slots[at] = high;
        slots[at + 1] = low | (after & VALUE_BITS);
        if (before == 0 && ++size > slots.length / 2 * 3 / 4) {
          grow();
        }
      }
      return before;
    }

    private void grow() {
      int length = slots.length / 4 * 6;
      long total = heapBytes.addAndGet((long) Long.BYTES * (length - slots.length));
      if (total > limits.of(Limit.JOB_MEMORY_BYTES)) {
        throw limits
            .exceeded(
                Limit.JOB_MEMORY_BYTES,
                "Keeping track of all files and commits takes over %d bytes".formatted(total))
            .withHint(
                "Raise it, and the server's heap. Allow 30 bytes for each file and 150 for each"
                    + " commit.");
      }
      long[] larger = new long[length];
      for (int from = 0; from < slots.length; from += 2) {
        if ((int) slots[from + 1] != 0) {
          System.arraycopy(
              slots, from, larger, find(larger, slots[from], slots[from + 1] & ~VALUE_BITS), 2);
        }
      }
      slots = larger;
    }

    private static int find(long[] slots, long high, long low) {
      int at = 2 * Math.floorMod(high, slots.length / 2);
      while ((int) slots[at + 1] != 0
          && (slots[at] != high || (slots[at + 1] & ~VALUE_BITS) != low)) {
        at = (at + 2) % slots.length;
      }
      return at;
    }
  }
}
