package io.moraine.format.cells;

import io.moraine.format.scan.TaskReader;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/** A data file, and all that decides how it is read. */
public record DataSource(
    FileScanTask task, TaskReader reader, @Nullable NameMapping mapping, FileIO io) {
  public DataFile file() {
    return task.file();
  }
}
