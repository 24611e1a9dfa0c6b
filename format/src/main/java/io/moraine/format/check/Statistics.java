package io.moraine.format.check;

import io.moraine.format.scan.GenericValues;
import io.moraine.format.value.Times;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * What a manifest proves about one column of one data file, deleted rows included.
 *
 * @param nulls absent if unknown
 * @param span holds every value that is not null, and proves that none is NaN; absent if unknown
 */
record Statistics(long rows, @Nullable Long nulls, @Nullable Span span) {
  /** Inclusive. The ends of text and bytes may be cut short, and so need not occur. */
  record Span(Object lower, Object upper) {
    boolean holds(Object value) {
      return Scalars.compare(lower, value) <= 0 && Scalars.compare(value, upper) <= 0;
    }
  }

  static Statistics of(DataFile file, Column column, TableMetadata table) {
    var measured =
        new Statistics(file.recordCount(), nullsOf(file, column), spanOf(file, column, table));
    List<PartitionField> fields = table.spec(file.specId()).fields();
    for (int at = 0; at < fields.size(); at++) {
      if (fields.get(at).sourceId() == column.id() && fields.get(at).transform().isIdentity()) {
        return measured.constant(
            GenericValues.of(column.type(), file.partition().get(at, Object.class)));
      }
    }
    return measured;
  }

  boolean hasOnlyNulls() {
    return nulls != null && nulls == rows;
  }

  /** A file whose metrics contradict its partition proves nothing. */
  private Statistics constant(@Nullable Object value) {
    long expected = value == null ? rows : 0;
    if ((nulls != null && nulls != expected)
        || (span != null && (value == null || !span.holds(value)))) {
      return new Statistics(rows, null, null);
    }
    return new Statistics(
        rows, expected, value == null || Scalars.isNaN(value) ? null : new Span(value, value));
  }

  /**
   * That the schema requires a column proves nothing, as older files may have nulls in it. And some
   * writers leave the rows with a null struct out of its fields' counts.
   */
  private static @Nullable Long nullsOf(DataFile file, Column column) {
    Long nulls = metric(file.nullValueCounts(), column);
    Long values = metric(file.valueCounts(), column);
    boolean isSound =
        nulls != null
            && nulls >= 0
            && nulls <= file.recordCount()
            && (values == null || values == file.recordCount())
            && column.type().isPrimitiveType()
            && (!column.isInOptionalStruct() || nulls == file.recordCount());
    return isSound ? nulls : null;
  }

  private static @Nullable Span spanOf(DataFile file, Column column, TableMetadata table) {
    Family family = Family.of(column.type());
    // Iceberg orders UUIDs as signed numbers and Parquet as unsigned ones, and bounds omit NaN.
    if (family == Family.NONE
        || family == Family.UUID
        || (family == Family.FLOATING
            && !Objects.equals(metric(file.nanValueCounts(), column), 0L))) {
      return null;
    }
    Object lower = decode(metric(file.lowerBounds(), column), column.type());
    Object upper = decode(metric(file.upperBounds(), column), column.type());
    if (lower == null
        || upper == null
        || Scalars.isNaN(upper)
        || Scalars.compare(lower, upper) > 0
        || (table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)
            && mayBeMisread(family, lower))) {
      return null;
    }
    return new Span(lower, upper);
  }

  /** An import takes milliseconds for microseconds, and unsigned numbers for signed ones. */
  private static boolean mayBeMisread(Family family, Object lower) {
    return family == Family.TIME
        || family == Family.LOCAL_TIMESTAMP
        || family == Family.INSTANT
        || (lower instanceof Long number && number < 0);
  }

  private static @Nullable Object decode(@Nullable ByteBuffer bound, Type type) {
    boolean isTimestamp = Times.holdsDates(type) && type.typeId() != Type.TypeID.DATE;
    // Four bytes are days, from before the column was promoted.
    if (bound == null || (isTimestamp && bound.remaining() != Long.BYTES)) {
      return null;
    }
    try {
      return GenericValues.of(type, Conversions.fromByteBuffer(type, bound));
    } catch (RuntimeException e) {
      // Such as text that was cut inside a character. The file is read instead.
      return null;
    }
  }

  private static <T> @Nullable T metric(@Nullable Map<Integer, T> metrics, Column column) {
    return metrics == null ? null : metrics.get(column.id());
  }
}
