package io.moraine.format.check;

import static java.util.Objects.requireNonNullElse;

import io.moraine.format.diff.FileId;
import io.moraine.format.scan.TaskReader;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.deletes.PositionDeleteIndex;

/** Applies one version's deletes, and keeps what its reader caches of them within the budget. */
final class Deletions {
  /** A parsed key of an equality delete, in a list and in a set. */
  private static final int KEY_BYTES = 160;

  /** The reader holds no more keys than this at once, besides those of one more file. */
  private static final long MAX_HELD_KEYS = 1_000_000;

  private static final int POSITION_BYTES = 4;

  private final Version version;
  private final Set<FileId> cached = new HashSet<>();
  private long cachedBytes;
  private TaskReader reader;

  Deletions(Version version) {
    this.version = version;
    reader = newReader(version);
  }

  TaskReader reader() {
    return reader;
  }

  PositionDeleteIndex positionsIn(FileScanTask task) {
    Meter meter = version.meter();
    long own = task.deletes().stream().mapToLong(Deletions::heapBytesOf).sum();
    long largest = task.deletes().stream().mapToLong(Deletions::heapBytesOf).max().orElse(0);
    long needed = Math.min(own, largest + MAX_HELD_KEYS * KEY_BYTES);
    meter.require(needed, "the deletes of %s; compact the table".formatted(task.file().location()));
    long others =
        cachedBytes
            - task.deletes().stream()
                .filter(file -> cached.contains(FileId.of(file)))
                .mapToLong(Deletions::heapBytesOf)
                .sum();
    if (others > Math.min(meter.share(8), meter.freeBytes() - needed)) {
      reader = newReader(version);
      cached.clear();
      others = 0;
    }
    task.deletes().forEach(file -> cached.add(FileId.of(file)));
    cachedBytes = others + own;
    return reader.deletedPositions(task);
  }

  long liveRowsIn(FileScanTask task) {
    long rows = task.file().recordCount();
    var deleted = new AtomicLong();
    positionsIn(task).forEach(at -> deleted.addAndGet(at >= 0 && at < rows ? 1 : 0));
    return rows - deleted.get();
  }

  private static TaskReader newReader(Version version) {
    return new TaskReader(version.io(), version.table().schemas(), version.table().properties());
  }

  private static long heapBytesOf(DeleteFile file) {
    // A bitmap of many positions is far smaller than their list.
    return file.format() == FileFormat.PUFFIN
        ? requireNonNullElse(file.contentSizeInBytes(), file.fileSizeInBytes())
        : file.recordCount()
            * (file.content() == FileContent.EQUALITY_DELETES ? KEY_BYTES : POSITION_BYTES);
  }
}
