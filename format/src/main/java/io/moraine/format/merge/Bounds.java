package io.moraine.format.merge;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** What the statistics in manifests prove about files. Where they prove nothing, files overlap. */
final class Bounds {
  private final Schema schema;
  private final boolean hasNameMapping;

  Bounds(TableMetadata table) {
    schema = table.schema();
    hasNameMapping = table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING);
  }

  /** Whether partitions and bounds leave room for an equality delete to match in a file. */
  boolean couldDelete(TrackedFile deletes, TrackedFile data) {
    return deletes.partition().overlaps(data.partition())
        && mayShareValues(deletes, data, deletes.file().equalityFieldIds());
  }

  /** Whether the two files may each have a row with the same values in these columns. */
  boolean mayShareValues(TrackedFile one, TrackedFile other, Collection<Integer> fieldIds) {
    return fieldIds.stream()
        .filter(id -> areTrusted(one, id) && areTrusted(other, id))
        .map(schema::findField)
        .filter(Objects::nonNull)
        .allMatch(field -> mayShareValue(one.file(), other.file(), field));
  }

  /**
   * Whether a file's bounds of a column hold its values as they are read. Spark's {@code add_files}
   * takes milliseconds for microseconds, and unsigned numbers for signed ones.
   */
  boolean areTrusted(TrackedFile file, int fieldId) {
    Type type = schema.findType(fieldId);
    if (type == null || !hasNameMapping) {
      return true;
    }
    return switch (type.typeId()) {
      case TIME, TIMESTAMP, TIMESTAMP_NANO -> false;
      case INTEGER, LONG ->
          Stream.of(file.file().lowerBounds(), file.file().upperBounds())
              .filter(bounds -> bounds != null && bounds.get(fieldId) != null)
              .map(
                  bounds ->
                      Conversions.<Number>fromByteBuffer(Types.LongType.get(), bounds.get(fieldId)))
              .allMatch(bound -> bound.longValue() >= 0);
      default -> true;
    };
  }

  private static boolean mayShareValue(
      ContentFile<?> one, ContentFile<?> other, Types.NestedField field) {
    Type type = field.type();
    // Bounds say nothing of nulls and NaNs, and writers do not agree on the order of UUIDs.
    if (!type.isPrimitiveType()
        || type.typeId() == Type.TypeID.UUID
        || type.typeId() == Type.TypeID.FLOAT
        || type.typeId() == Type.TypeID.DOUBLE
        || (mayHoldNull(one, field) && mayHoldNull(other, field))) {
      return true;
    }
    return !isBelow(one, other, field) && !isBelow(other, one, field);
  }

  private static boolean mayHoldNull(ContentFile<?> file, Types.NestedField field) {
    return file.nullValueCounts() == null
        || file.nullValueCounts().getOrDefault(field.fieldId(), 1L) > 0;
  }

  private static boolean isBelow(ContentFile<?> low, ContentFile<?> high, Types.NestedField field) {
    ByteBuffer upper = low.upperBounds() == null ? null : low.upperBounds().get(field.fieldId());
    ByteBuffer lower = high.lowerBounds() == null ? null : high.lowerBounds().get(field.fieldId());
    Comparator<Object> order = Comparators.forType(field.type().asPrimitiveType());
    return upper != null
        && lower != null
        && order.compare(
                Conversions.fromByteBuffer(field.type(), upper),
                Conversions.fromByteBuffer(field.type(), lower))
            < 0;
  }
}
