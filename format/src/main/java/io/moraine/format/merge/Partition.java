package io.moraine.format.merge;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A partition, comparable across branches: its spec by content, and values of the merged types. */
record Partition(List<String> spec, List<@Nullable Object> values) {

  static Partition of(PartitionSpec spec, StructLike tuple) {
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      Object value = tuple.get(i, Object.class);
      values.add(
          value instanceof CharSequence text
              ? text.toString()
              : value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
    }
    return new Partition(LayoutMerge.contentOf(spec), values);
  }

  /** Under different specs nothing is known, so that counts as overlap. */
  boolean overlaps(Partition other) {
    return !spec.equals(other.spec) || values.equals(other.values);
  }

  /** Whether a manifest of this partition's spec may hold it, going by its summaries. */
  boolean mayBeIn(ManifestFile manifest, PartitionSpec manifestSpec) {
    List<ManifestFile.PartitionFieldSummary> summaries = manifest.partitions();
    if (summaries == null || summaries.size() != values.size()) {
      return true;
    }
    List<Types.NestedField> fields = manifestSpec.partitionType().fields();
    return IntStream.range(0, values.size())
        .allMatch(i -> mayHold(summaries.get(i), fields.get(i).type(), values.get(i)));
  }

  private static boolean mayHold(
      ManifestFile.PartitionFieldSummary summary, Type type, @Nullable Object value) {
    if (value == null
        || value instanceof Float
        || value instanceof Double
        || type.typeId() == Type.TypeID.UUID
        || summary.lowerBound() == null
        || summary.upperBound() == null) {
      return true;
    }
    Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
    return order.compare(Conversions.fromByteBuffer(type, summary.lowerBound()), value) <= 0
        && order.compare(value, Conversions.fromByteBuffer(type, summary.upperBound())) <= 0;
  }
}
