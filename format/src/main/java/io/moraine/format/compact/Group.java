package io.moraine.format.compact;

import io.moraine.format.text.Phrases;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.roaringbitmap.RoaringBitmap;

/** Data files of one partition that are rewritten together, and land together or not at all. */
final class Group {
  final List<DataFile> inputs;
  final PartitionSpec spec;

  /** The spec of the new files. */
  final PartitionSpec outputSpec;

  /** The numbers of the delete files that are folded in. */
  final RoaringBitmap deletes = new RoaringBitmap();

  volatile List<DataFile> outputs = List.of();

  Group(List<DataFile> inputs, PartitionSpec outputSpec, Start start) {
    this.inputs = List.copyOf(inputs);
    this.spec = start.table().spec(inputs.get(0).specId());
    this.outputSpec = outputSpec;
    inputs.forEach(file -> start.deletes().addNumbersReaching(file, deletes));
  }

  boolean changesSpec() {
    return spec.specId() != outputSpec.specId();
  }

  StructLike partition() {
    return inputs.get(0).partition();
  }

  long bytes() {
    return inputs.stream().mapToLong(DataFile::fileSizeInBytes).sum();
  }

  long rows() {
    return inputs.stream().mapToLong(DataFile::recordCount).sum();
  }

  @Override
  public String toString() {
    return Phrases.count(inputs.size(), "file")
        + (spec.isUnpartitioned() ? "" : " of " + spec.partitionToPath(partition()));
  }
}
