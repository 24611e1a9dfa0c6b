package io.moraine.format.folder;

import io.moraine.format.value.BadValue;
import io.moraine.format.value.Utf8;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.NaNUtil;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * What a footer proves about a column. Iceberg's own summary of a footer will not do for files of
 * other writers: it passes over a row group that has values and no bounds.
 *
 * @param nulls null if unknown, as are the bounds, which are in Iceberg's internal form
 */
record ColumnStats(
    long bytes, long values, @Nullable Long nulls, @Nullable Object lower, @Nullable Object upper) {

  static ColumnStats of(Type.PrimitiveType type, List<ColumnChunkMetaData> chunks) {
    Comparator<Object> order = Comparators.forType(type);
    long bytes = 0;
    long values = 0;
    long nulls = 0;
    boolean hasNulls = true;
    boolean hasBounds = true;
    Object lower = null;
    Object upper = null;
    for (ColumnChunkMetaData chunk : chunks) {
      bytes += chunk.getTotalSize();
      values += chunk.getValueCount();
      Statistics<?> stats = chunk.getStatistics();
      if (stats == null) {
        hasNulls = false;
        hasBounds = false;
        continue;
      }
      hasNulls &= stats.isNumNullsSet();
      nulls += stats.getNumNulls();
      if (stats.getNumNulls() == chunk.getValueCount()) {
        continue;
      }
      boolean isOrdered =
          stats.hasNonNullValue()
              && chunk.getPrimitiveType().getPrimitiveTypeName() != PrimitiveTypeName.INT96;
      Object min = isOrdered ? bound(type, stats.genericGetMin()) : null;
      Object max = isOrdered ? bound(type, stats.genericGetMax()) : null;
      if (min == null || max == null || order.compare(min, max) > 0) {
        hasBounds = false;
      } else {
        lower = lower == null || order.compare(min, lower) < 0 ? min : lower;
        upper = upper == null || order.compare(max, upper) > 0 ? max : upper;
      }
    }
    return new ColumnStats(
        bytes, values, hasNulls ? nulls : null, hasBounds ? lower : null, hasBounds ? upper : null);
  }

  /**
   * Iceberg takes a missing count of nulls or NaNs for zero, and would delete a whole file by its
   * bounds alone. No footer counts NaNs.
   */
  ColumnStats safeFor(Type type) {
    boolean mayHideRows =
        nulls == null || type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE;
    return mayHideRows ? new ColumnStats(bytes, values, nulls, null, null) : this;
  }

  private static @Nullable Object bound(Type type, Object stored) {
    return switch (type.typeId()) {
      // Iceberg orders these as signed numbers, and Parquet as unsigned ones.
      case UUID -> null;
      case STRING -> text((Binary) stored);
      case BINARY, FIXED -> ByteBuffer.wrap(((Binary) stored).getBytes());
      case DECIMAL ->
          new BigDecimal(
              stored instanceof Binary bytes
                  ? new BigInteger(bytes.getBytes())
                  : BigInteger.valueOf(((Number) stored).longValue()),
              ((Types.DecimalType) type).scale());
      default -> NaNUtil.isNaN(stored) ? null : stored;
    };
  }

  private static @Nullable String text(Binary stored) {
    try {
      return Utf8.decoded(stored.toByteBuffer());
    } catch (BadValue e) {
      // The writer has cut it inside a character.
      return null;
    }
  }
}
