package io.moraine.format.cells;

import io.moraine.format.scan.TaskReader;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;

/** A data file, and all that decides how it is read. */
public record DataSource(FileScanTask task, TaskReader reader) {
  public DataFile file() {
    return task.file();
  }
}
