package io.moraine.format.write;

import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** The values of a struct, by position. */
public final class Row implements StructLike {
  private final @Nullable Object[] values;

  /** The array is not copied. */
  public Row(@Nullable Object[] values) {
    this.values = values;
  }

  @Override
  public int size() {
    return values.length;
  }

  @Override
  public <T> @Nullable T get(int position, Class<T> type) {
    return type.cast(values[position]);
  }

  @Override
  public <T> void set(int position, @Nullable T value) {
    values[position] = value;
  }
}
