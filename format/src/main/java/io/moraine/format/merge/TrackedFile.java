package io.moraine.format.merge;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.diff.FileId;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;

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
}
