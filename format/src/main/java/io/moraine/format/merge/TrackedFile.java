package io.moraine.format.merge;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.diff.FileId;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Objects;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * A data or delete file of some snapshot.
 *
 * @param spec the file's spec on its own branch, with the merged column types
 */
record TrackedFile(ContentFile<?> file, PartitionSpec spec, Partition partition) {

  FileId id() {
    return FileId.of(file);
  }

  String path() {
    return file.location();
  }

  boolean is(FileContent content) {
    return file.content() == content;
  }

  boolean isDeletionVector() {
    return file.format() == FileFormat.PUFFIN;
  }

  long sequenceNumber() {
    return requireNonNullElse(file.dataSequenceNumber(), 0L);
  }

  String place() {
    return spec.isUnpartitioned()
        ? "the table"
        : "the partition " + spec.partitionToPath(file.partition());
  }

  /** For an equality delete: whether partitions and bounds leave room for a match in a file. */
  boolean couldDeleteFrom(TrackedFile data, Schema schema) {
    return partition.overlaps(data.partition)
        && mayShareValues(data, file.equalityFieldIds(), schema);
  }

  /** Whether the two files may each have a row with the same values in these columns. */
  boolean mayShareValues(TrackedFile other, Collection<Integer> fieldIds, Schema schema) {
    return fieldIds.stream()
        .map(schema::findField)
        .filter(Objects::nonNull)
        .allMatch(field -> mayShareValue(file, other.file, field));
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
