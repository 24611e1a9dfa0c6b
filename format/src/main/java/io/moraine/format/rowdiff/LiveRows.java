package io.moraine.format.rowdiff;

import io.moraine.format.cells.DataSource;
import io.moraine.format.cells.Holding;
import io.moraine.format.cells.Meter;
import io.moraine.format.diff.FileId;
import io.moraine.format.rows.DataException;
import io.moraine.format.scan.TaskReader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Finds the rows of one version's files that no delete removes. Thread-safe. */
final class LiveRows {
  /** A parsed key of an equality delete, in a list and in a set. */
  private static final int KEY_BYTES = 160;

  private static final int POSITION_BYTES = 4;

  private final TaskReader reader;
  private final Meter meter;
  private final int columnCount;
  private final Set<FileId> loaded = ConcurrentHashMap.newKeySet();

  LiveRows(TableVersion version, Meter meter) {
    TableMetadata table = version.metadata();
    this.reader = new TaskReader(version.io(), table.schemas(), table.properties());
    this.meter = meter;
    this.columnCount = Math.max(1, table.schema().columns().size());
  }

  @Nullable NameMapping mapping() {
    return reader.mapping();
  }

  DataSource sourceOf(FileScanTask task) {
    return new DataSource(task, reader);
  }

  RoaringBitmap of(FileScanTask task) {
    TaskReader.checkReadable(task);
    long count = task.file().recordCount();
    if (count < 0 || count > Integer.MAX_VALUE) {
      throw new DataException(
          "Cannot read %s: its manifest states %d rows".formatted(task.file().location(), count),
          "Rewrite the table with files of fewer than 2 billion rows.");
    }
    RoaringBitmap live = RoaringBitmap.bitmapOfRange(0, count);
    if (!task.deletes().isEmpty()) {
      try (var held = new Holding(meter)) {
        task.deletes().stream()
            .filter(file -> loaded.add(FileId.of(file)))
            .forEach(file -> meter.hold(heapBytesOf(file)));
        held.hold(keyColumnBytes(task));
        var deleted = new RoaringBitmap();
        reader
            .deletedPositions(task)
            .forEach(position -> deleted.add((int) Math.min(position, count)));
        live.andNot(deleted);
      }
    }
    return live;
  }

  private static long heapBytesOf(DeleteFile file) {
    return file.content() == FileContent.EQUALITY_DELETES
        ? file.recordCount() * KEY_BYTES
        : file.recordCount() * POSITION_BYTES;
  }

  /** An estimate of what is held to look for equality deletes' keys in the data file. */
  private long keyColumnBytes(FileScanTask task) {
    int widest =
        task.deletes().stream()
            .filter(file -> file.content() == FileContent.EQUALITY_DELETES)
            .mapToInt(file -> file.equalityFieldIds().size())
            .max()
            .orElse(0);
    long rowGroup =
        Math.min(
            task.file().fileSizeInBytes(), TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES_DEFAULT);
    return rowGroup * Math.min(widest, columnCount) / columnCount;
  }
}
