package io.moraine.format.cells;

import java.util.Arrays;

/** The 128-bit hashes of consecutive rows or values, as two halves. */
public final class Hashes {
  final long[] high;
  final long[] low;

  public Hashes(int capacity) {
    high = new long[capacity];
    low = new long[capacity];
  }

  public long high(int index) {
    return high[index];
  }

  public long low(int index) {
    return low[index];
  }

  void clear(int count) {
    Arrays.fill(high, 0, count, 0);
    Arrays.fill(low, 0, count, 0);
  }

  void add(int index, Hashes other, int otherIndex) {
    high[index] += other.high[otherIndex];
    low[index] += other.low[otherIndex];
  }
}
