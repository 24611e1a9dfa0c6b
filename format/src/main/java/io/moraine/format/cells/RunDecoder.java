package io.moraine.format.cells;

import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;

/** Parquet's mix of repeated and bit-packed runs, in which it stores nulls and dictionary ids. */
final class RunDecoder {
  private final byte[] page;
  private final int end;
  private final int bitWidth;
  private int nextRun;
  private long leftInRun;
  private boolean isPacked;
  private int repeated;
  private long bit;

  /** The page has eight spare bytes after {@code end}. */
  RunDecoder(byte[] page, int start, int end, int bitWidth) throws IOException {
    if (bitWidth < 0 || bitWidth > Integer.SIZE || end < start) {
      throw new IOException("a page is damaged");
    }
    this.page = page;
    this.nextRun = start;
    this.end = end;
    this.bitWidth = bitWidth;
  }

  private RunDecoder(RunDecoder other) {
    page = other.page;
    end = other.end;
    bitWidth = other.bitWidth;
    nextRun = other.nextRun;
    leftInRun = other.leftInRun;
    isPacked = other.isPacked;
    repeated = other.repeated;
    bit = other.bit;
  }

  /** Plain booleans are one packed run without a header. */
  static RunDecoder ofBits(byte[] page, int start, int end) throws IOException {
    var bits = new RunDecoder(page, end, end, 1);
    bits.isPacked = true;
    bits.bit = (long) start * Byte.SIZE;
    bits.leftInRun = (long) (end - start) * Byte.SIZE;
    return bits;
  }

  RunDecoder copy() {
    return new RunDecoder(this);
  }

  /** Whether one run says that the next values are all 1. */
  boolean startsWithOnes(int count) throws IOException {
    return available(count) == count && !isPacked && repeated == 1;
  }

  void read(int[] values, int count) throws IOException {
    for (int done = 0; done < count; ) {
      int step = available(count - done);
      if (isPacked) {
        unpack(values, done, done + step);
      } else {
        Arrays.fill(values, done, done + step, repeated);
      }
      leftInRun -= step;
      done += step;
    }
  }

  int next() throws IOException {
    int step = available(1);
    leftInRun -= step;
    int value = isPacked ? (int) (wordAt(bit) & ((1L << bitWidth) - 1)) : repeated;
    bit += bitWidth;
    return value;
  }

  /** Moves past values of one bit each, and returns how many of them are 1. */
  int countOnes(int count) throws IOException {
    int ones = 0;
    for (int done = 0; done < count; ) {
      int step = available(count - done);
      if (isPacked) {
        step = Math.min(step, Integer.SIZE);
        ones += Long.bitCount(wordAt(bit) & ((1L << step) - 1));
        bit += step;
      } else {
        ones += step * repeated;
      }
      leftInRun -= step;
      done += step;
    }
    return ones;
  }

  void skip(int count) throws IOException {
    for (int done = 0; done < count; ) {
      int step = available(count - done);
      bit += (long) step * bitWidth;
      leftInRun -= step;
      done += step;
    }
  }

  private void unpack(int[] values, int from, int to) {
    long mask = (1L << bitWidth) - 1;
    long at = bit;
    for (int i = from; i < to; i++, at += bitWidth) {
      values[i] = (int) (wordAt(at) & mask);
    }
    bit = at;
  }

  /** At least 56 bits from this one on. */
  private long wordAt(long at) {
    return (long) CellHash.LONGS.get(page, (int) (at >>> 3)) >>> (at & 7);
  }

  private int available(int wanted) throws IOException {
    while (leftInRun == 0) {
      startRun();
    }
    return (int) Math.min(wanted, leftInRun);
  }

  private void startRun() throws IOException {
    long header = 0;
    for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
      next = nextByte();
      header |= (long) (next & 0x7f) << shift;
    }
    long length = (header & 0xffffffffL) >>> 1;
    isPacked = (header & 1) == 1;
    if (isPacked) {
      // Some writers leave out the padding of a last group.
      int bytes = (int) Math.min(length * bitWidth, end - nextRun);
      leftInRun = bitWidth == 0 ? length * Byte.SIZE : (long) bytes * Byte.SIZE / bitWidth;
      bit = (long) nextRun * Byte.SIZE;
      nextRun += bytes;
    } else {
      leftInRun = length;
      repeated = 0;
      for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
        repeated |= nextByte() << shift;
      }
    }
  }

  private int nextByte() throws IOException {
    if (nextRun >= end) {
      throw new EOFException("a page holds fewer values than it states");
    }
    return page[nextRun++] & 0xff;
  }
}
