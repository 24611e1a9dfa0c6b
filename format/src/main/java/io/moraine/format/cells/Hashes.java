package io.moraine.format.cells;

import java.util.Arrays;

/** The 128-bit hashes of consecutive rows or values, as two halves. */
public final class Hashes {
  /**
   * The halves stand side by side, so that a look-up in a large dictionary misses the cache once.
   */
  private final long[] words;

  public Hashes(int capacity) {
    words = new long[2 * capacity];
  }

  public long high(int index) {
    return words[2 * index];
  }

  public long low(int index) {
    return words[2 * index + 1];
  }

  void clear(int count) {
    Arrays.fill(words, 0, 2 * count, 0);
  }

  void add(int index, long high, long low) {
    words[2 * index] += high;
    words[2 * index + 1] += low;
  }

  void add(int index, Hashes other, int otherIndex) {
    add(index, other.high(otherIndex), other.low(otherIndex));
  }

  /** Adds to consecutive hashes those that the ids choose. */
  void addChosen(int from, int count, Hashes other, int[] ids) {
    long[] sums = words;
    long[] chosen = other.words;
    for (int i = 0, at = 2 * from; i < count; i++, at += 2) {
      int id = 2 * ids[i];
      sums[at] += chosen[id];
      sums[at + 1] += chosen[id + 1];
    }
  }
}
