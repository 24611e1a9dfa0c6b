package io.moraine.format.cells;

import java.util.Arrays;

/** The 128-bit hashes of consecutive rows or values, as two halves. */
public final class Hashes {
  private final long[] highs;
  private final long[] lows;

  public Hashes(int capacity) {
    highs = new long[capacity];
    lows = new long[capacity];
  }

  public long high(int index) {
    return highs[index];
  }

  public long low(int index) {
    return lows[index];
  }

  void clear(int count) {
    Arrays.fill(highs, 0, count, 0);
    Arrays.fill(lows, 0, count, 0);
  }

  void add(int index, long high, long low) {
    highs[index] += high;
    lows[index] += low;
  }

  void add(int index, Hashes other, int otherIndex) {
    add(index, other.high(otherIndex), other.low(otherIndex));
  }

  /** Adds to consecutive hashes those that the ids choose. */
  void addChosen(int from, int count, Hashes other, int[] ids) {
    for (int i = 0; i < count; i++) {
      add(from + i, other, ids[i]);
    }
  }
}
