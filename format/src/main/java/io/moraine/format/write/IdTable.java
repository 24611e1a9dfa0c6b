package io.moraine.format.write;

import java.util.Arrays;

/** The hash table of a dictionary, with linear probing. Its user compares the values themselves. */
final class IdTable {
  private static final int FIRST_SLOTS = 64;

  /** One more than an id, so that zero is free. */
  private int[] slots = new int[FIRST_SLOTS];

  private int[] hashes = new int[FIRST_SLOTS];
  private int size;

  static int mixed(long value) {
    return (int) (((value ^ (value >>> Integer.SIZE)) * 0x9e3779b97f4a7c15L) >>> Integer.SIZE);
  }

  int first(int hash) {
    return hash & (slots.length - 1);
  }

  int next(int slot) {
    return first(slot + 1);
  }

  /** Negative for a free slot. */
  int idAt(int slot) {
    return slots[slot] - 1;
  }

  /** Takes a free slot for the next id, and returns that. */
  int add(int slot, int hash) {
    hashes[size] = hash;
    slots[slot] = ++size;
    if (size * 4 > slots.length) {
      grow();
    }
    return size - 1;
  }

  int size() {
    return size;
  }

  void clear() {
    Arrays.fill(slots, 0);
    size = 0;
  }

  private void grow() {
    slots = new int[slots.length * 2];
    hashes = Arrays.copyOf(hashes, slots.length / 2);
    for (int id = 0; id < size; id++) {
      int slot = first(hashes[id]);
      while (slots[slot] != 0) {
        slot = next(slot);
      }
      slots[slot] = id + 1;
    }
  }
}
