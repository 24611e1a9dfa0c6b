package io.moraine.format.folder;

import io.moraine.format.rows.DataException;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Refuses to take a table's folder for plain files. It also holds rows that were deleted, rewritten
 * or never committed.
 */
public final class ForeignTables {
  private static final String COPY = "Copy its rows with an engine that reads it.";
  private static final Format HUDI = new Format("a Hudi table", COPY);
  private static final Format ICEBERG =
      new Format("an Iceberg table", "Import it with `moraine import iceberg`.");
  private static final Map<String, Format> LOG_FOLDERS =
      Map.of(
          "_delta_log",
          new Format("a Delta Lake table", "Import it with `moraine import delta`."),
          ".hoodie",
          HUDI,
          "_spark_metadata",
          new Format("the output of a Spark stream", COPY));

  /** Hudi's partitions need not be named {@code KEY=VALUE}, but each has such a file. */
  private static final String HUDI_PARTITION = ".hoodie_partition_metadata";

  private static final Pattern ICEBERG_METADATA =
      Pattern.compile("(?s)(.*/)?metadata/[^/]*\\.metadata\\.json(\\.gz)?");

  private record Format(String name, String hint) {
    DataException refusal(String folder) {
      return new DataException(
          "%s holds %s, whose log decides which of its files count".formatted(folder, name), hint);
    }
  }

  private ForeignTables() {}

  static boolean isLogFolder(String name) {
    return LOG_FOLDERS.containsKey(name);
  }

  /** Takes the name of a file or folder that was found below {@code folder}. */
  public static void refuseLog(String folder, String name) {
    Format format = name.startsWith(HUDI_PARTITION) ? HUDI : LOG_FOLDERS.get(name);
    if (format != null) {
      throw format.refusal(folder);
    }
  }

  public static boolean isIcebergMetadata(String path) {
    return ICEBERG_METADATA.matcher(path).matches();
  }

  /** Takes the path of a file that was found below {@code folder}. */
  public static void refuseIcebergMetadata(String folder, String path) {
    if (isIcebergMetadata(path)) {
      throw ICEBERG.refusal(folder);
    }
  }

  /**
   * A table's partition looks just like a folder of Parquet files.
   *
   * @param seesLog whether a table's log, or its metadata, is at a location above the folder
   */
  public static void refuseEnclosing(String folder, Predicate<String> seesLog) {
    String location = folder;
    while (location.matches("(?s).*[^/]/([^/]+=[^/]*|data)")) {
      boolean isData = location.endsWith("/data");
      location = location.substring(0, location.lastIndexOf('/'));
      for (var log : LOG_FOLDERS.entrySet()) {
        if (seesLog.test(location + "/" + log.getKey())) {
          throw log.getValue().refusal(location);
        }
      }
      if (isData && seesLog.test(location + "/metadata")) {
        throw ICEBERG.refusal(location);
      }
    }
  }
}
