package io.moraine.format.write;

import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Some rows, held by column. A row is added by setting each of its columns once, and ending it. */
public final class Batch {
  private static final int MAX_ROWS = 20_000;
  private static final int MAX_VALUES = 1 << 20;
  private static final int MAX_BYTES = 4 << 20;

  /** A nested value takes many times its stored size in memory. */
  private static final int MAX_BYTES_OF_OBJECTS = 512 << 10;

  final Vector[] columns;
  private final int capacity;
  private final int maxBytes;
  private int size;
  private long roughBytes;

  Batch(Schema schema) {
    capacity = Math.min(MAX_ROWS, 1 + MAX_VALUES / Math.max(1, schema.columns().size()));
    columns =
        schema.columns().stream()
            .map(column -> Vector.of(column.type(), capacity))
            .toArray(Vector[]::new);
    maxBytes = isFlat() ? MAX_BYTES : MAX_BYTES_OF_OBJECTS;
  }

  /** Whether a column of this type takes {@link #setBits}. */
  public static boolean takesBits(Type type) {
    return Vector.of(type, 0) instanceof Vector.Numbers;
  }

  public void set(int column, @Nullable Object value) {
    columns[column].set(size, value);
  }

  /** An integer, a date or a time as stored, a decimal's unscaled digits, or a double's bits. */
  public void setBits(int column, long bits) {
    ((Vector.Numbers) columns[column]).bits[size] = bits;
  }

  public void setText(int column, char[] text, int start, int end) {
    ((Vector.Texts) columns[column]).put(size, text, start, end);
  }

  void setAll(StructLike row) {
    for (int column = 0; column < columns.length; column++) {
      set(column, row.get(column, Object.class));
    }
  }

  /** Returns whether the batch is full. */
  boolean endRow(long rowBytes) {
    roughBytes += rowBytes;
    return ++size == capacity || roughBytes >= maxBytes;
  }

  /** Empties it for other rows. */
  Batch cleared() {
    for (Vector column : columns) {
      column.clear(size);
    }
    size = 0;
    roughBytes = 0;
    return this;
  }

  int size() {
    return size;
  }

  Row row(int index) {
    @Nullable Object[] values = new Object[columns.length];
    for (int column = 0; column < values.length; column++) {
      values[column] = columns[column].get(index);
    }
    return new Row(values);
  }

  private boolean isFlat() {
    return Stream.of(columns).noneMatch(Vector.Others.class::isInstance);
  }
}
