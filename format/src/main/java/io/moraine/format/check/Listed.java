package io.moraine.format.check;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * A data file that a check may read.
 *
 * @param chunkBytes an estimate, by the id of a top-level column, of what a reader holds of it
 */
record Listed(FileScanTask task, Map<Integer, Long> chunkBytes) {
  /** Parquet is read one row group at a time, with all of the wanted columns' bytes. */
  static Listed of(FileScanTask task, DataFile file, List<Types.NestedField> columns, int width) {
    double share =
        file.format() == FileFormat.PARQUET
            ? (double) largestRowGroup(file) / Math.max(1, file.fileSizeInBytes())
            : 0;
    Map<Integer, Long> sizes = requireNonNullElse(file.columnSizes(), Map.of());
    Map<Integer, Long> chunks = new HashMap<>();
    for (Types.NestedField column : columns) {
      long bytes =
          TypeUtil.getProjectedIds(Types.StructType.of(column)).stream()
              .mapToLong(id -> sizes.getOrDefault(id, 0L))
              .sum();
      chunks.put(
          column.fieldId(), (long) (share * (bytes > 0 ? bytes : file.fileSizeInBytes() / width)));
    }
    return new Listed(task, Map.copyOf(chunks));
  }

  private static long largestRowGroup(DataFile file) {
    List<Long> starts = file.splitOffsets();
    if (starts == null || starts.isEmpty()) {
      return Math.min(file.fileSizeInBytes(), TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT);
    }
    long largest = file.fileSizeInBytes() - starts.get(starts.size() - 1);
    for (int at = 1; at < starts.size(); at++) {
      largest = Math.max(largest, starts.get(at) - starts.get(at - 1));
    }
    return largest;
  }

  long bytesToRead(List<Types.NestedField> columns) {
    return columns.stream().mapToLong(field -> chunkBytes.getOrDefault(field.fieldId(), 0L)).sum();
  }
}
