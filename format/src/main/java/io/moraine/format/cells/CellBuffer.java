package io.moraine.format.cells;

import java.math.BigInteger;
import java.util.Arrays;

/** A growing array of encoded values. {@link Cells} describes the encoding. */
public final class CellBuffer {
  private byte[] bytes = new byte[256];
  private int size;

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  public byte[] toArray() {
    return Arrays.copyOf(bytes, size);
  }

  /** Copies bytes that are encoded already. */
  public void append(CellBuffer other, int from, int to) {
    append(other.bytes, from, to);
  }

  void append(byte[] encoded, int from, int to) {
    reserve(to - from);
    System.arraycopy(encoded, from, bytes, size, to - from);
    size += to - from;
  }

  void mark(byte marker) {
    reserve(1);
    bytes[size++] = marker;
  }

  void number(long value) {
    reserve(Long.BYTES);
    long ordered = value ^ Long.MIN_VALUE;
    for (int shift = Long.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      bytes[size++] = (byte) (ordered >>> shift);
    }
  }

  void decimal(long unscaled) {
    number(unscaled >> (Long.SIZE - 1));
    number(unscaled ^ Long.MIN_VALUE);
  }

  void decimal(BigInteger unscaled) {
    number(unscaled.shiftRight(Long.SIZE).longValueExact());
    number(unscaled.longValue() ^ Long.MIN_VALUE);
  }

  /** A zero is written as 0 1, and 0 0 ends the value, so a prefix sorts first. */
  void binary(byte[] value, int from, int to) {
    int start = from;
    for (int at = from; at < to; at++) {
      if (value[at] == 0) {
        append(value, start, at + 1);
        mark((byte) 1);
        start = at + 1;
      }
    }
    append(value, start, to);
    mark((byte) 0);
    mark((byte) 0);
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length * 2));
    }
  }
}
