package io.moraine.format.cells;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.security.SecureRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Hashes the values of one column. A row's hash is the sum over its columns, to which a null adds
 * nothing. Each column has 128 bits of its own seed, drawn anew in each process, so no data can be
 * prepared to collide, and no collision would repeat.
 */
final class CellHash {
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private static final SecureRandom RANDOM = new SecureRandom();
  private static final ConcurrentMap<Integer, CellHash> BY_COLUMN = new ConcurrentHashMap<>();

  private final long highSeed = RANDOM.nextLong();
  private final long lowSeed = RANDOM.nextLong();

  private CellHash() {}

  static CellHash ofColumn(int position) {
    return BY_COLUMN.computeIfAbsent(position, key -> new CellHash());
  }

  void addNumber(long value, Hashes sums, int row) {
    sums.add(row, mixHigh(value ^ highSeed), mixLow(value + lowSeed));
  }

  /** Takes each row's value from the same place. The JIT turns this loop into vector code. */
  void addNumbers(long[] values, Hashes sums, int from, int to) {
    for (int row = from; row < to; row++) {
      addNumber(values[row], sums, row);
    }
  }

  void addBytes(byte[] bytes, int from, int to, Hashes sums, int row) {
    long high = mixHigh(~highSeed + (to - from));
    long low = mixLow(~lowSeed + (to - from));
    int at = from;
    for (; at + Long.BYTES <= to; at += Long.BYTES) {
      long word = (long) LONGS.get(bytes, at);
      high = mixHigh(high ^ word);
      low = mixLow(low + word);
    }
    long tail = 0;
    if (at + Long.BYTES <= bytes.length) {
      tail = (long) LONGS.get(bytes, at) & ((1L << ((to - at) * Byte.SIZE)) - 1);
    } else {
      for (int last = to - 1; last >= at; last--) {
        tail = tail << Byte.SIZE | (bytes[last] & 0xff);
      }
    }
    sums.add(row, mixHigh(high ^ tail), mixLow(low + tail));
  }

  void addDecimal(BigInteger unscaled, Hashes sums, int row) {
    if (unscaled.bitLength() < Long.SIZE) {
      addNumber(unscaled.longValue(), sums, row);
    } else {
      byte[] bytes = unscaled.toByteArray();
      addBytes(bytes, 0, bytes.length, sums, row);
    }
  }

  /** Gives a value the hash that it has when it is read from a page. */
  void add(Type type, @Nullable Object value, Hashes sums, int row) {
    if (value == null) {
      return;
    }
    if (Cells.isNumber(type)) {
      addNumber(Cells.number(type, value), sums, row);
    } else if (value instanceof BigDecimal decimal) {
      addDecimal(Cells.unscaled(type, decimal), sums, row);
    } else {
      byte[] bytes = type.isNestedType() ? encoded(type, value) : Cells.bytes(value);
      addBytes(bytes, 0, bytes.length, sums, row);
    }
  }

  private static byte[] encoded(Type type, Object value) {
    var buffer = new CellBuffer();
    Cells.write(type, value, buffer);
    return buffer.toArray();
  }

  /** The finalizer of SplitMix64. */
  static long mixHigh(long value) {
    long x = (value ^ (value >>> 30)) * 0xbf58476d1ce4e5b9L;
    x = (x ^ (x >>> 27)) * 0x94d049bb133111ebL;
    return x ^ (x >>> 31);
  }

  /** The finalizer of MurmurHash3. */
  static long mixLow(long value) {
    long x = (value ^ (value >>> 33)) * 0xff51afd7ed558ccdL;
    x = (x ^ (x >>> 33)) * 0xc4ceb9fe1a85ec53L;
    return x ^ (x >>> 33);
  }
}
