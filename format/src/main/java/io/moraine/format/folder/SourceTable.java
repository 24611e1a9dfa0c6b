package io.moraine.format.folder;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a folder holds at one moment.
 *
 * @param partitionColumns their stored names
 * @param faults the files that are part of it, and cannot be used
 * @param log null if there are only files, which then say what the columns are
 */
public record SourceTable(
    SourceFolder folder,
    List<String> partitionColumns,
    List<SourceFile> files,
    List<Fault> faults,
    List<String> warnings,
    @Nullable Log log) {

  /** How the columns of a file are matched with those that a log declares. */
  public enum Match {
    BY_NAME,
    BY_ID
  }

  /**
   * What a table format says of its table.
   *
   * @param tableId differs if the table was deleted and made again
   * @param columns a struct
   */
  public record Log(String format, String tableId, long version, Column columns, Match match) {}

  /** As the command is named. */
  public String format() {
    return log == null ? "parquet" : log.format;
  }
}
