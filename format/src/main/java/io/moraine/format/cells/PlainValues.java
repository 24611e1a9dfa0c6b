package io.moraine.format.cells;

import java.io.EOFException;
import java.io.IOException;
import java.math.BigInteger;
import org.apache.iceberg.types.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;

/** Values in Parquet's plain encoding, read from a position that moves past each. */
final class PlainValues {
  private final PrimitiveTypeName stored;
  private final boolean isBytes;
  private final boolean isDecimal;
  private final int width;
  private final byte[] page;
  private final int end;
  private int position;

  /** The page has eight spare bytes after {@code end}. A boolean takes one byte. */
  PlainValues(PrimitiveType column, Type type, byte[] page, int start, int end) {
    this.stored = column.getPrimitiveTypeName();
    this.isBytes =
        stored == PrimitiveTypeName.BINARY || stored == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
    this.isDecimal = type.typeId() == Type.TypeID.DECIMAL;
    this.width =
        switch (stored) {
          case BOOLEAN -> 1;
          case INT32, FLOAT -> Integer.BYTES;
          case INT64, DOUBLE -> Long.BYTES;
          default -> column.getTypeLength();
        };
    this.page = page;
    this.position = start;
    this.end = end;
  }

  private PlainValues(PlainValues other, int start) {
    stored = other.stored;
    isBytes = other.isBytes;
    isDecimal = other.isDecimal;
    width = other.width;
    page = other.page;
    end = other.end;
    position = start;
  }

  PlainValues copy() {
    return at(position);
  }

  /** A copy at another value. */
  PlainValues at(int start) {
    return new PlainValues(this, start);
  }

  boolean hasOneWidth() {
    return stored != PrimitiveTypeName.BINARY;
  }

  int width() {
    return width;
  }

  int bytesLeft() {
    return end - position;
  }

  /** Where each of the next values starts. */
  int[] positions(int count) throws IOException {
    int[] starts = new int[count];
    for (int i = 0; i < count; i++) {
      starts[i] = position;
      take();
    }
    return starts;
  }

  void skip(int count) throws IOException {
    if (hasOneWidth()) {
      advance((long) count * width);
      return;
    }
    for (int i = 0; i < count; i++) {
      take();
    }
  }

  /** The numbers are working space, at least as long as {@code to}. */
  void hash(CellHash hash, Hashes sums, int from, int to, long[] numbers) throws IOException {
    if (isBytes) {
      hashBytes(hash, sums, from, to);
      return;
    }
    int at = advance((long) (to - from) * width);
    for (int row = from; row < to; row++, at += width) {
      numbers[row] = numberAt(at);
    }
    hash.addNumbers(numbers, sums, from, to);
  }

  /** Hashes the values that start at these positions, and stays where it is. */
  void hashAt(int[] starts, CellHash hash, Hashes sums, int from, int to, long[] numbers)
      throws IOException {
    if (isBytes) {
      PlainValues value = copy();
      for (int row = from; row < to; row++) {
        value.position = starts[row - from];
        value.hashBytes(hash, sums, row, row + 1);
      }
      return;
    }
    for (int row = from; row < to; row++) {
      numbers[row] = numberAt(starts[row - from]);
    }
    hash.addNumbers(numbers, sums, from, to);
  }

  private void hashBytes(CellHash hash, Hashes sums, int from, int to) throws IOException {
    for (int row = from; row < to; row++) {
      int start = take();
      if (!isDecimal) {
        hash.addBytes(page, start, position, sums, row);
      } else if (position - start <= Long.BYTES) {
        long bigEndian = Long.reverseBytes((long) CellHash.LONGS.get(page, start));
        hash.addNumber(bigEndian >> (Long.SIZE - (position - start) * Byte.SIZE), sums, row);
      } else {
        hash.addDecimal(new BigInteger(page, start, position - start), sums, row);
      }
    }
  }

  void write(CellBuffer out) throws IOException {
    int start = take();
    out.mark(Cells.PRESENT);
    if (isBytes && isDecimal) {
      out.decimal(new BigInteger(page, start, position - start));
    } else if (isBytes) {
      out.binary(page, start, position);
    } else if (isDecimal) {
      out.decimal(numberAt(start));
    } else {
      out.number(numberAt(start));
    }
  }

  private long numberAt(int at) {
    long word = (long) CellHash.LONGS.get(page, at);
    if (stored == PrimitiveTypeName.INT64) {
      return word;
    } else if (stored == PrimitiveTypeName.INT32) {
      return (int) word;
    } else if (stored == PrimitiveTypeName.DOUBLE) {
      return Cells.ordered(Double.longBitsToDouble(word));
    }
    return stored == PrimitiveTypeName.FLOAT
        ? Cells.ordered(Float.intBitsToFloat((int) word))
        : word & 1;
  }

  /** Moves past one value, and returns where its content starts. */
  private int take() throws IOException {
    return stored == PrimitiveTypeName.BINARY
        ? advance((long) CellHash.LONGS.get(page, advance(Integer.BYTES)) & 0xffffffffL)
        : advance(width);
  }

  private int advance(long bytes) throws IOException {
    int start = position;
    if (bytes > end - start) {
      throw new EOFException("a page holds fewer values than it states");
    }
    position += (int) bytes;
    return start;
  }
}
