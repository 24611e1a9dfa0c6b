package io.moraine.format.write;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.iceberg.DoubleFieldMetrics;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.FloatFieldMetrics;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Pages of booleans, integers and floating-point numbers. */
final class NumberEncoder extends PageEncoder {
  private final PrimitiveTypeName type;
  private final int width;
  private final DoubleFieldMetrics.Builder doubles;
  private final FloatFieldMetrics.Builder floats;
  private final IdTable table = new IdTable();
  private long[] entries = new long[16];

  NumberEncoder(ColumnDescriptor column) {
    super(column);
    type = column.getPrimitiveType().getPrimitiveTypeName();
    width =
        type == PrimitiveTypeName.INT64 || type == PrimitiveTypeName.DOUBLE
            ? Long.BYTES
            : Integer.BYTES;
    int id = column.getPrimitiveType().getId().intValue();
    doubles = new DoubleFieldMetrics.Builder(id);
    floats = new FloatFieldMetrics.Builder(id);
  }

  @Override
  void lookUp(Vector vector, int[] rows, int count, int[] ids) {
    long[] bits = ((Vector.Numbers) vector).bits;
    for (int at = 0; at < count; at++) {
      long value = bits[rows[at]];
      int hash = IdTable.mixed(value);
      int slot = table.first(hash);
      int id = table.idAt(slot);
      while (id >= 0 && entries[id] != value) {
        slot = table.next(slot);
        id = table.idAt(slot);
      }
      ids[at] = id >= 0 ? id : add(value, slot, hash);
    }
  }

  private int add(long value, int slot, int hash) {
    int id = table.add(slot, hash);
    entries = id < entries.length ? entries : Arrays.copyOf(entries, id * 2);
    entries[id] = value;
    return id;
  }

  @Override
  int dictionaryEntries() {
    return table.size();
  }

  @Override
  int dictionaryBytes() {
    return table.size() * width;
  }

  @Override
  void takeDictionary(int count, ByteBuffer into) {
    for (int id = 0; id < count; id++) {
      put(entries[id], into);
    }
    table.clear();
  }

  @Override
  int plainBytes(Vector vector, int from, int to, int count) {
    return count * width;
  }

  @Override
  void writePlain(Vector vector, int[] rows, int count, ByteBuffer into) {
    long[] bits = ((Vector.Numbers) vector).bits;
    if (type == PrimitiveTypeName.BOOLEAN) {
      byte[] packed = new byte[(count + 7) / Byte.SIZE];
      for (int at = 0; at < count; at++) {
        packed[at / Byte.SIZE] |= (byte) (bits[rows[at]] << at % Byte.SIZE);
      }
      into.put(packed);
    } else {
      for (int at = 0; at < count; at++) {
        put(bits[rows[at]], into);
      }
    }
  }

  private void put(long value, ByteBuffer into) {
    if (width == Long.BYTES) {
      into.putLong(value);
    } else if (type == PrimitiveTypeName.FLOAT) {
      into.putFloat((float) Double.longBitsToDouble(value));
    } else {
      into.putInt((int) value);
    }
  }

  @Override
  void bound(Vector vector, int[] rows, int @Nullable [] ids, int count, Statistics<?> bounds) {
    long[] bits = ((Vector.Numbers) vector).bits;
    if (type == PrimitiveTypeName.DOUBLE || type == PrimitiveTypeName.FLOAT) {
      for (int at = 0; at < count; at++) {
        bound(Double.longBitsToDouble(bits[rows[at]]), bounds);
      }
      return;
    }
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int at = 0; at < count; at++) {
      least = Math.min(least, bits[rows[at]]);
      most = Math.max(most, bits[rows[at]]);
    }
    for (long value : new long[] {least, most}) {
      switch (type) {
        case BOOLEAN -> bounds.updateStats(value != 0);
        case INT32 -> bounds.updateStats((int) value);
        default -> bounds.updateStats(value);
      }
    }
  }

  /** NaN has no place in an order, and each library has its own rule for it. */
  private void bound(double value, Statistics<?> bounds) {
    if (type == PrimitiveTypeName.FLOAT) {
      bounds.updateStats((float) value);
      floats.addValue((float) value);
    } else {
      bounds.updateStats(value);
      doubles.addValue(value);
    }
  }

  /** Iceberg's own writer counts nulls in a wrapper around these builders. */
  @Override
  Stream<FieldMetrics<?>> metrics() {
    if (type != PrimitiveTypeName.FLOAT && type != PrimitiveTypeName.DOUBLE) {
      return Stream.empty();
    }
    FieldMetrics<?> values = type == PrimitiveTypeName.FLOAT ? floats.build() : doubles.build();
    return Stream.of(
        new FieldMetrics<Object>(
            values.id(),
            values.valueCount() + nulls(),
            nulls(),
            values.nanValueCount(),
            values.lowerBound(),
            values.upperBound()));
  }
}
